"""Measurements that take too long for the tests. Run them from the repository's root."""
