"""Chat platforms and their history files, as events for the core."""
