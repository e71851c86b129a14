"""Groups in SQLite."""
