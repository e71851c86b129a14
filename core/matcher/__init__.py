"""Finds the entries closest to a question, and decides whether one of them is the same question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Embedding:
    """A wording or an answer made ready for retrieval. The store keeps it, so that an FAQ is never encoded twice."""

    text: str
    words: tuple[str, ...]
    vector: NDArray[np.float16]


@dataclass(frozen=True, slots=True)
class Match:
    entry: str
    wording: str
    cosine: float
    # P(the same question); 0 where it was too far off to verify.
    same: float


@dataclass(frozen=True, slots=True)
class Matches:
    # Best first, one an entry, and only those close enough to list.
    closest: tuple[Match, ...]
    # The entry that asks the same question, if the matcher is sure of one.
    sure: Match | None
    # The rule that decided, in a few words for the operator.
    reason: str


class Index(Protocol):
    """The wordings of some of one group's entries. Results do not depend on the order in which they were put."""

    def put(self, entry: str, keys: Sequence[Embedding], answer: Embedding | None) -> None:
        """Add the entry, or replace it."""
        ...

    def remove(self, entry: str) -> None:
        """Does nothing for an entry that is not there."""
        ...


class Matcher(Protocol):
    """Safe to call from several threads, each with its own index."""

    # Changes whenever stored keys have to be made again.
    key_version: str

    def keys(self, texts: Sequence[str]) -> list[Embedding]: ...

    def new_index(self) -> Index: ...

    def match(self, question: Embedding, index: Index) -> Matches:
        """For replying and merging. A wording repeated word for word is always `sure`."""
        ...

    def search(self, query: Embedding, index: Index, limit: int) -> list[Match]:
        """For `/faq` and the web page: by meaning, across languages, from a few words too. May be empty."""
        ...
