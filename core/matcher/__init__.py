"""Finds the entries closest to a question, and decides whether one of them serves its asker."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Embedding:
    """Of a wording, or of a question with its answer. The store keeps it, so that an FAQ is never encoded twice."""

    text: str
    vector: NDArray[np.float16]
    # With spaces between. Finding them anew took longer than all else in opening a large FAQ.
    terms: str


@dataclass(frozen=True, slots=True)
class Match:
    entry: str
    wording: str
    cosine: float
    # P(the entry serves the asker); 0 where it was too far off to verify.
    same: float


@dataclass(frozen=True, slots=True)
class Matches:
    # Best first, one an entry, and only those close enough to list.
    closest: tuple[Match, ...]
    # The best, if the matcher is sure of it.
    sure: Match | None
    # The rule that decided, in a few words for the operator.
    reason: str
    # The best, if it is good enough for a hint.
    likely: Match | None = None
