"""One group's entries, looked up by vector and by term. Results do not depend on the order in which they were put."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.matcher import Embedding
from core.matcher.terms import terms

# The parts of nearness: the wording's cosine, the whole entry's, and the share of the query's terms that it has.
_WORDING, _ENTRY, _TERMS = 0.35, 0.65, 0.4
_ROWS_PER_STEP = 512
_INT8_RANGE = 127


@dataclass(frozen=True, slots=True)
class Indexed:
    id: str
    # The one that is shown comes first. What a notice states has its passage here, and as its answer.
    wordings: tuple[Embedding, ...]
    answer: str
    # Its question with its answer; the first wording, where it has no answer.
    whole: Embedding

    @property
    def terms(self) -> set[str]:
        return set(" ".join(one.terms for one in (self.whole, *self.wordings)).split())


@dataclass(frozen=True, slots=True)
class Hit:
    """An entry, its wording that is nearest a query, and how near they are."""

    entry: Indexed
    wording: Embedding
    cosine: float
    shared_terms: float
    nearness: float


class _Vectors:
    """As whole numbers, so that a cosine is the same in whichever row it lands."""

    def __init__(self) -> None:
        self._rows = np.zeros((0, 0), np.int8)
        self._scales = np.zeros(0)
        # By row. Quantizing many at once is far quicker.
        self._waiting: dict[int, NDArray[np.float16]] = {}

    def put(self, row: int, vector: NDArray[np.float16]) -> None:
        self._waiting[row] = vector

    def cosines(self, query: NDArray[np.float16], rows: int) -> NDArray[np.float64]:
        if rows > len(self._rows):
            more = max(rows - len(self._rows), len(self._rows) // 2)
            self._rows = np.pad(self._rows, ((0, more), (0, len(query) - self._rows.shape[1])))
            self._scales = np.pad(self._scales, (0, more))
        waiting = list(self._waiting)
        for step in (waiting[n : n + _ROWS_PER_STEP] for n in range(0, len(waiting), _ROWS_PER_STEP)):
            self._rows[step], self._scales[step] = _quantized(np.array([self._waiting[row] for row in step]))
        self._waiting.clear()
        (quantized, scale), used = _quantized(query), self._rows[:rows]
        sums = [used[n : n + _ROWS_PER_STEP].astype(np.float32) @ quantized for n in range(0, rows, _ROWS_PER_STEP)]
        return np.concatenate(sums) * self._scales[:rows] * scale


class Index:
    """An entry has a row for its whole, under which its terms are listed, and one for each wording."""

    def __init__(self) -> None:
        self._rows: dict[str, list[int]] = {}
        self._entries: dict[int, Indexed] = {}
        self._free: list[int] = []
        self._vectors = _Vectors()
        # For a wording's row, its entry's row; otherwise -1.
        self._owners = np.zeros(0, np.int32)
        self._used = 0
        self._postings: defaultdict[str, list[int]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._rows)

    def put(self, entry: Indexed) -> None:
        """Add the entry, or replace it."""
        self.remove(entry.id)
        head, *others = self._rows[entry.id] = [self._free_row() for _ in range(1 + len(entry.wordings))]
        self._entries[head], self._owners[others] = entry, head
        for row, embedding in zip((head, *others), (entry.whole, *entry.wordings), strict=True):
            self._vectors.put(row, embedding.vector)
        for term in entry.terms:
            self._postings[term].append(head)

    def remove(self, entry_id: str) -> None:
        """Does nothing for an entry that is not there."""
        if not (rows := self._rows.pop(entry_id, None)):
            return
        for term in self._entries.pop(rows[0]).terms:
            self._postings[term].remove(rows[0])
            if not self._postings[term]:
                del self._postings[term]
        self._owners[rows] = -1
        self._free += rows

    def nearest(self, query: Embedding, limit: int) -> list[Hit]:
        if not self._rows or limit < 1:
            return []
        cosines, shared = self._vectors.cosines(query.vector, self._used), self._shares(terms(query.text))
        best_wording = np.full(self._used + 1, -np.inf)
        np.maximum.at(best_wording, self._owners[: self._used], cosines)
        nearness = _WORDING * best_wording[:-1] + _ENTRY * cosines + _TERMS * shared
        place = -min(limit, len(self._rows))
        hits = []
        for head in np.flatnonzero(nearness >= np.partition(nearness, place)[place]).tolist():
            entry = self._entries[head]
            wording = entry.wordings[int(cosines[self._rows[entry.id][1:]].argmax())]
            hits.append(Hit(entry, wording, float(best_wording[head]), float(shared[head]), float(nearness[head])))
        return sorted(hits, key=lambda hit: (-hit.nearness, hit.entry.id))[:limit]

    def _shares(self, query: Iterable[str]) -> NDArray[np.float64]:
        """For each entry's row, the share of the query's terms that it has, with rare ones counting for more."""
        shares, total = np.zeros(self._used), 0.0
        for term in sorted(query):
            rows: Sequence[int] = self._postings.get(term, [])
            rarity = math.log(1 + len(self._rows) / max(len(rows), 1))
            shares[rows] += rarity
            total += rarity
        return shares / (total or 1)

    def _free_row(self) -> int:
        if self._free:
            return self._free.pop()
        if self._used == len(self._owners):
            self._owners = np.pad(self._owners, (0, self._used + 1), constant_values=-1)
        self._used += 1
        return self._used - 1


def _quantized(vectors: NDArray[np.float16]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Whole numbers small enough for a dot product to be exact in floats, and each vector's scale."""
    exact = vectors.astype(np.float32)
    scales = np.abs(exact).max(axis=-1, keepdims=True) / _INT8_RANGE
    scales[scales == 0] = 1
    return (exact / scales).round(), scales[..., 0]
