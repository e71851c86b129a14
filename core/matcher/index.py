"""One group's wordings, looked up by vector and by term."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.matcher import Embedding
from core.matcher.lexicon import terms
from core.matcher.wording import verbatim

# What counts beside the wording's cosine: the shares of the query's terms that the wording has and that only the
# answer has, and the answer's cosine.
_IN_WORDING, _IN_ANSWER, _ANSWER_COSINE = 0.6, 0.6, 0.4
_ROWS_PER_STEP = 512
_INT8_RANGE = 127


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    keys: tuple[Embedding, ...]
    answer_terms: tuple[str, ...]
    rows: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    """An entry's wording, and how near a query it is."""

    entry: Entry
    key: Embedding
    cosine: float
    # The cosine, with what the answer and the shared words add to it.
    nearness: float


class _Postings:
    def __init__(self) -> None:
        self._rows: dict[str, list[int]] = {}

    def __getitem__(self, term: str) -> list[int]:
        return self._rows.get(term, [])

    def add(self, row: int, row_terms: Iterable[str]) -> None:
        for term in row_terms:
            self._rows.setdefault(sys.intern(term), []).append(row)

    def discard(self, row: int, row_terms: Iterable[str]) -> None:
        for term in row_terms:
            self._rows[term].remove(row)
            if not self._rows[term]:
                del self._rows[term]


class _Vectors:
    """As whole numbers, so that a cosine is the same in whichever row it lands."""

    def __init__(self) -> None:
        self._rows = np.zeros((0, 0), np.int8)
        self._scales = np.zeros(0)

    def put(self, row: int, vector: NDArray[np.float16]) -> None:
        if row >= len(self._rows):
            more = max(row + 1 - len(self._rows), len(self._rows) // 2)
            self._rows = np.pad(self._rows, ((0, more), (0, len(vector) - self._rows.shape[1])))
            self._scales = np.pad(self._scales, (0, more))
        self._rows[row], self._scales[row] = _whole(vector)

    def cosines(self, query: NDArray[np.float16], rows: int) -> NDArray[np.float64]:
        (whole, scale), used = _whole(query), self._rows[:rows]
        sums = [used[n : n + _ROWS_PER_STEP].astype(np.float32) @ whole for n in range(0, rows, _ROWS_PER_STEP)]
        return np.concatenate(sums) * self._scales[:rows] * scale


class HybridIndex:
    """A wording is a row. An answer's terms are listed under its entry's first row."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._owners: list[Entry | None] = []
        self._free: list[int] = []
        self._vectors, self._answer_vectors = _Vectors(), _Vectors()
        # Each row's entry, as that entry's first row; -1 for a free row.
        self._heads = np.zeros(0, np.int32)
        self._verbatim, self._wordings, self._answers = _Postings(), _Postings(), _Postings()

    def put(self, entry: str, keys: Sequence[Embedding], answer: Embedding | None) -> None:
        self.remove(entry)
        if not keys:
            return
        rows = tuple(self._free_row() for _ in keys)
        answer_terms = tuple(map(sys.intern, terms(answer.words if answer else ())))
        stored = self._entries[entry] = Entry(entry, tuple(keys), answer_terms, rows)
        for row, key in zip(rows, keys, strict=True):
            self._owners[row], self._heads[row] = stored, rows[0]
            self._vectors.put(row, key.vector)
            self._answer_vectors.put(row, answer.vector if answer else np.zeros_like(key.vector))
            self._verbatim.add(row, [verbatim(key.text)])
            self._wordings.add(row, terms(key.words))
        self._answers.add(rows[0], answer_terms)

    def remove(self, entry: str) -> None:
        if not (stored := self._entries.pop(entry, None)):
            return
        for row, key in zip(stored.rows, stored.keys, strict=True):
            self._owners[row], self._heads[row] = None, -1
            self._verbatim.discard(row, [verbatim(key.text)])
            self._wordings.discard(row, terms(key.words))
        self._answers.discard(stored.rows[0], stored.answer_terms)
        self._free += stored.rows

    def word_for_word(self, query: Embedding) -> Hit | None:
        hits = [Hit(*self._at(row), 1.0, 1.0) for row in self._verbatim[verbatim(query.text)]]
        return min(hits, key=lambda hit: (hit.key.text != query.text, hit.entry.id, hit.key.text), default=None)

    def nearest(self, query: Embedding, limit: int) -> list[Hit]:
        """The best wording of each of the best entries."""
        if not self._entries or limit < 1:
            return []
        cosines = self._vectors.cosines(query.vector, len(self._owners))
        of_answer = self._answer_vectors.cosines(query.vector, len(self._owners))
        in_wording, in_answer = self._shares(query)
        heads = self._heads[: len(cosines)]
        scores = cosines + _IN_WORDING * in_wording + _IN_ANSWER * in_answer + _ANSWER_COSINE * of_answer
        scores[heads < 0] = -np.inf
        best = np.full(len(scores) + 1, -np.inf)
        np.maximum.at(best, heads, scores)
        place = -min(limit, len(self._entries))
        rows = np.flatnonzero((scores >= np.partition(best, place)[place]) & (scores == best[heads]))
        hits = [Hit(*self._at(row), float(cosines[row]), float(scores[row])) for row in rows]
        by_entry: dict[str, Hit] = {}
        for hit in sorted(hits, key=lambda hit: (-hit.nearness, hit.entry.id, hit.key.text)):
            by_entry.setdefault(hit.entry.id, hit)
        return list(by_entry.values())[:limit]

    def _at(self, row: int | np.intp) -> tuple[Entry, Embedding]:
        entry = self._owners[row]
        assert entry
        return entry, entry.keys[entry.rows.index(row)]

    def _shares(self, query: Embedding) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        size = len(self._owners)
        heads, in_wording, in_answer, total = self._heads[:size], np.zeros(size), np.zeros(size), 0.0
        for term in sorted(terms(query.words)):
            rows = np.array(self._wordings[term], np.intp)
            # Rarity counts entries, so that an entry with many wordings does not make its own words look common.
            entries = int(np.count_nonzero(np.bincount(heads[rows])))
            rarity = math.log(1 + len(self._entries) / max(entries, 1))
            total += rarity
            in_wording[rows] += rarity
            if answers := self._answers[term]:
                answered = np.zeros(size, bool)
                answered[answers] = True
                answered = answered[heads]
                answered[rows] = False
                in_answer += rarity * answered
        return in_wording / (total or 1), in_answer / (total or 1)

    def _free_row(self) -> int:
        if self._free:
            return self._free.pop()
        if len(self._owners) == len(self._heads):
            self._heads = np.pad(self._heads, (0, len(self._heads) + 1), constant_values=-1)
        self._owners.append(None)
        return len(self._owners) - 1


def _whole(vector: NDArray[np.float16]) -> tuple[NDArray[np.float32], float]:
    """Whole numbers small enough for a dot product to be exact in floats, and their scale."""
    exact = vector.astype(np.float32)
    scale = float(np.abs(exact).max()) / _INT8_RANGE or 1.0
    return (exact / scale).round(), scale
