"""Picks a question's answer from its window."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from core.windows.window import Window


class Status(StrEnum):
    PUBLISHED = "published"
    REVIEW = "review"
    DROPPED = "dropped"


@dataclass(frozen=True, slots=True)
class Verdict:
    # Every candidate's id with its score, best first.
    ranking: tuple[tuple[str, float], ...]
    # The messages that make up the answer, in chat order; none where nobody answered.
    answer: tuple[str, ...]
    # P(the question is worth keeping and this is its answer).
    confidence: float
    status: Status
    # Whether the question belongs on the unanswered list if it has no answer.
    worth_keeping: bool
    # The candidates that were meant as answers, and then taken back, corrected or said to have failed.
    undone: tuple[str, ...] = ()
    # Whether somebody may have answered, however poorly.
    attempted: bool = False


class Ranker(Protocol):
    def rank(self, window: Window) -> Verdict: ...
