"""Measures recognizers and rankers on labelled chats."""
