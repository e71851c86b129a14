"""Failures that are shown to the user as one line."""


class UserError(Exception):
    """The user can mend this, and the message says how. It never holds a secret."""
