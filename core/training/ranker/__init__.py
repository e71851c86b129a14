"""Trains the ranker."""
