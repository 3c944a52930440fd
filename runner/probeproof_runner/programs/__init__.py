"""`conform --program`: other people's code, checked against gcov and an unoptimised build."""
