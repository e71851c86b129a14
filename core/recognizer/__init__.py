"""Decides which messages are questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Reading:
    """What one message's words say about it. The default is that of a message without text."""

    is_question: bool = False
    question: float = 0.0
    # P(a later member could ask this again, and it is understandable alone).
    worth: float = 0.0
    # For the ranker: further scores, and vectors at a byte a number, since every group keeps its latest turns.
    cues: tuple[float, ...] = ()
    vectors: bytes = b""


class Recognizer(Protocol):
    def read(self, texts: Sequence[str]) -> list[Reading]:
        """One reading a text, which does not depend on the other texts."""
        ...
