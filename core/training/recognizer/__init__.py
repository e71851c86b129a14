"""Trains the recognizer."""
