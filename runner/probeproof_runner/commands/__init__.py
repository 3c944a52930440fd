"""`conform` and `try`."""
