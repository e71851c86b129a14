"""The 10-turn window of a question, and its timers."""
