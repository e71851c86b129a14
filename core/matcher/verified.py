"""Retrieve a few entries, then verify that one of them asks the same question."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.chat.text import words
from core.matcher import Embedding, Index, Match, Matches
from core.matcher.conflicts import conflict
from core.matcher.index import Hit, HybridIndex
from core.matcher.verifier import Verifier
from core.matcher.wording import plain
from core.models.base import BaseModel
from core.models.sentences import sentence_encoder

_LISTED = 3
_LISTED_NEARNESS = 0.3
# The verifier is the dearest step. Of the repeats that it accepts, few are further off than this.
_VERIFIED = 2
_VERIFIED_COSINE = 0.5
_VERIFIED_NEARNESS = 0.7
# The verifier and the cosine fail on different pairs, so the log-odds of "the same question" use both.
_COSINE_WEIGHT, _NEUTRAL_COSINE = 4.0, 0.8
# A runner-up whose log-odds are above this takes a share of the excess from the best.
_RIVAL_FROM, _RIVAL_SHARE = -1.2, 0.25
# Wordings that an entry has gathered can drift from the question that it shows, so that one has a say too.
_SHOWN_SHARE = 0.3
_SURE = 0.81


class VerifiedMatcher:
    def __init__(self, encoder: BaseModel, verifier: BaseModel, weights: Path) -> None:
        self.key_version = f"1:{encoder.revision}"
        self._encoder = sentence_encoder(encoder)
        # A question is matched when it is asked, when its reply is due and when its window closes.
        self._logit = functools.lru_cache(maxsize=2048)(Verifier(verifier, weights).logit)

    def keys(self, texts: Sequence[str]) -> list[Embedding]:
        vectors = self._encoder.encode([plain(text) for text in texts]).astype(np.float16)
        return [Embedding(text, words(plain(text)), vector) for text, vector in zip(texts, vectors, strict=True)]

    def new_index(self) -> HybridIndex:
        return HybridIndex()

    def match(self, question: Embedding, index: Index) -> Matches:
        assert isinstance(index, HybridIndex)
        hits = _near(question, index, _LISTED)
        if same_words := index.word_for_word(question):
            others = (_match(hit) for hit in hits if hit.entry.id != same_words.entry.id)
            return Matches((sure := _match(same_words, 1.0), *others), sure, "the same words")
        asked, reason = plain(question.text), "no entry is close enough"
        odds: dict[str, float] = {}
        for hit in reversed(hits[:_VERIFIED]):
            if hit.cosine < _VERIFIED_COSINE or hit.nearness < _VERIFIED_NEARNESS:
                continue
            stored = dict.fromkeys(plain(key.text) for key in (hit.key, hit.entry.keys[0]))
            if difference := next(filter(None, (conflict(asked, text) for text in stored)), None):
                reason = f"“{hit.key.text}” differs ({difference})"
            else:
                odds[hit.entry.id] = self._odds(question, hit.key)
                if hit.key is not (shown := hit.entry.keys[0]) and odds[hit.entry.id] > 0:
                    odds[hit.entry.id] += _SHOWN_SHARE * (self._odds(question, shown) - odds[hit.entry.id])
        if not odds:
            return Matches(tuple(map(_match, hits)), None, reason)
        first, *rivals = sorted(odds, key=lambda entry: -odds[entry])
        odds[first] -= sum(_RIVAL_SHARE * max(0.0, odds[rival] - _RIVAL_FROM) for rival in rivals)
        ranked = sorted(hits, key=lambda hit: hit.entry.id != first)
        best, *rest = (_match(hit, 1 / (1 + math.exp(-odds.get(hit.entry.id, -math.inf)))) for hit in ranked)
        verdict = "is the same question" if best.same >= _SURE else "is not surely the same question"
        reason = f"“{best.wording}” {verdict} ({best.same:.2f}, and a reply needs {_SURE})"
        return Matches((best, *rest), best if best.same >= _SURE else None, reason)

    def search(self, query: Embedding, index: Index, limit: int) -> list[Match]:
        assert isinstance(index, HybridIndex)
        return [_match(hit) for hit in _near(query, index, limit)]

    def _odds(self, question: Embedding, stored: Embedding) -> float:
        cosine = math.fsum(question.vector.astype(float) * stored.vector)
        return self._logit(plain(question.text), plain(stored.text)) + _COSINE_WEIGHT * (cosine - _NEUTRAL_COSINE)


def _near(query: Embedding, index: HybridIndex, limit: int) -> list[Hit]:
    return [hit for hit in index.nearest(query, limit) if hit.nearness >= _LISTED_NEARNESS]


def _match(hit: Hit, same: float = 0.0) -> Match:
    return Match(hit.entry.id, hit.key.text, hit.cosine, same)
