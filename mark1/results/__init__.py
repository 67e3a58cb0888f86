"""A run's record, and its files."""
