"""Retrieve a few entries, then verify that one of them asks the same question."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.encoder.base import BaseModel
from core.encoder.sentences import sentence_encoder
from core.matcher import Index, Key, Match, Matches
from core.matcher.conflicts import conflict
from core.matcher.index import Blend, HybridIndex
from core.matcher.verifier import Verifier
from core.matcher.wording import plain
from core.text import words
from core.weights import SHIPPED

QUESTION_BLEND = Blend(wording=0.6, answer=0.3)


class VerifiedMatcher:
    def __init__(self, encoder: BaseModel, verifier: BaseModel, weights: Path = SHIPPED) -> None:
        self.key_version = f"1:{encoder.revision}"
        self._encoder = sentence_encoder(encoder)
        self._verifier = functools.cache(lambda: Verifier(verifier, weights))

    def keys(self, texts: Sequence[str]) -> list[Key]:
        vectors = self._encoder.encode([plain(text) for text in texts]).astype(np.float16)
        return [Key(text, words(plain(text)), vector) for text, vector in zip(texts, vectors, strict=True)]

    def new_index(self) -> HybridIndex:
        return HybridIndex()

    def match(self, question: Key, index: Index) -> Matches:
        assert isinstance(index, HybridIndex)
        closest = self.search(question, index, 3)
        if hit := index.word_for_word(question):
            sure = Match(hit.entry.id, hit.key.text, 1.0, 1.0)
            return Matches((sure, *(match for match in closest if match.entry != sure.entry)), sure, "word for word")
        if not closest or closest[0].cosine < 0.6:
            return Matches(tuple(closest), None, "no entry is close")
        best, pair = closest[0], (plain(question.text), plain(closest[0].wording))
        if difference := conflict(*pair):
            return Matches(tuple(closest), None, f"different {difference}")
        same = 1 / (1 + math.exp(-self._verifier().logits([pair])[0] - 4 * (best.cosine - 0.8)))
        best = Match(best.entry, best.wording, best.cosine, same)
        return Matches((best, *closest[1:]), best if same > 0.8 else None, "verified" if same > 0.8 else "not sure")

    def search(self, query: Key, index: Index, limit: int) -> list[Match]:
        assert isinstance(index, HybridIndex)
        hits = index.nearest(query, QUESTION_BLEND, limit)
        return [Match(h.entry.id, h.key.text, h.cosine, 0.0) for h in hits if QUESTION_BLEND.score(h) > 0.35]
