"""Writing, reading, comparing and merging a run's reports."""
