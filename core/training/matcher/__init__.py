"""Trains the retriever and the verifier."""
