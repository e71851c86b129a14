"""Rebuilds the shipped weights from a corpus folder."""
