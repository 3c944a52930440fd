"""Plumbing that knows nothing of guests: errors, files, processes and the cache."""
