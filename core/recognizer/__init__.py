"""Decides which messages are questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from core.chat.turn import Turn


@dataclass(frozen=True, slots=True)
class Prediction:
    """The default is that of a message without text."""

    is_question: bool = False
    question: float = 0.0
    # P(a later member could ask this again, and it is understandable alone).
    worth: float = 0.0
    # Likely enough to be such a question for the bot to speak to its sender.
    stands_alone: bool = False
    # It goes on with what its sender has just said.
    continues: bool = False


class Recognizer(Protocol):
    def recognize(self, turn: Turn, before: Sequence[Turn]) -> Prediction: ...
