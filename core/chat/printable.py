"""Text that is safe to send to a terminal."""

import re

# A member's text could otherwise move the cursor, retitle the window or reverse a line.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return CONTROL.sub("", text)
