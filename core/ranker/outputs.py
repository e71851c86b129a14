"""What the ranker's network says about each turn of a window."""

from enum import IntEnum


class Bearing(IntEnum):
    ANSWERS = 0
    # Was meant as an answer, but is taken back, corrected, disputed or said to have failed.
    UNDONE = 1
    # Does that to an earlier answer.
    UNDOES = 2
    # Replies to the question, or to a reply to it. Only training uses these two.
    REPLIES = 3
    IN_THREAD = 4
