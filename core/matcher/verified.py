"""Retrieve a few entries, then verify that one of them serves the asker."""

import math
from dataclasses import dataclass

from core.matcher import Embedding, Match, Matches
from core.matcher.conflicts import conflict, rearranged, same_error
from core.matcher.index import Hit, Index
from core.matcher.inputs import OUTDATES, SERVES
from core.matcher.networks import Retriever, Verifier
from core.models.weights import thresholds_of

_LISTED = 3
# The verifier's labels are smoothed, so it seldom says more.
_BEST_LOGIT = 3.6


@dataclass(frozen=True)
class MatcherThresholds:
    # Of nearness, to be found at all.
    found: float
    # The log-odds that an entry serves are a weighted sum, since the two networks fail on different pairs.
    bias: float
    verifier_weight: float
    nearness_weight: float
    # What the best gains by its lead in nearness over every other entry, up to `full_lead`.
    lead_weight: float
    full_lead: float
    # Of that probability: for a reply, for a hint, and, at the verifier's best, to be worth its time.
    sure: float
    likely: float
    verified: float
    # A reply also needs this logit for the two questions the other way round, and less under the cosine `near_twin`.
    reversed_logit: float
    near_twin: float
    reversed_slope: float
    # Of nearness, for two askings to be weighed for merging.
    merged_near: float
    # For two askings, of the lesser P(the answer of one serves the other).
    merge: float
    # The same, where both got the same specific answer.
    merge_answered_alike: float
    # Of nearness, and of P(a remark makes the entry out of date).
    remark_near: float
    outdates: float


class Matcher:
    """Safe to call from several threads, each with its own index."""

    def __init__(self, retriever: Retriever, verifier: Verifier) -> None:
        self.embed, self.version = retriever.embed, retriever.version
        self.thresholds = thresholds_of(verifier.file, MatcherThresholds)
        self._verifier = verifier

    def nearest(self, text: str, index: Index, limit: int) -> list[Hit]:
        return index.nearest(self.embed(text), limit) if index else []

    def match(self, question: str, index: Index, at_least: float = 0.0) -> Matches:
        """Entries that are not `at_least` this near are listed, but not verified."""
        limits = self.thresholds
        hits = self.nearest(question, index, _LISTED)
        scored, reason = [], "no entry is close enough"
        for hit in (hit for hit in hits if hit.nearness >= limits.found):
            same, lead = 0.0, hit.nearness - max((other.nearness for other in hits if other is not hit), default=-1)
            if hit.nearness >= at_least and _probability(self._odds(_BEST_LOGIT, hit, lead)) >= limits.verified:
                if difference := _difference(question, hit):
                    reason = f"“{hit.wording.text}” differs ({difference})"
                elif same_error(question, hit.wording.text):
                    same = _probability(_BEST_LOGIT + hit.nearness)
                else:
                    logit = self._logit(question, hit.wording, hit, SERVES)
                    # The verifier has seen so many swapped roles that it distrusts any new order of the words.
                    logit = max(logit, 0) if rearranged(question, hit.wording.text) else logit
                    same = _probability(self._odds(logit, hit, lead))
            scored.append(_match(hit, same))
        closest = tuple(sorted(scored, key=lambda match: -match.same))
        if not (closest and (best := closest[0]).same):
            return Matches(closest, None, reason)
        is_sure = best.same >= limits.sure and self._holds_both_ways(question, best, hits)
        verdict = "is the same question" if is_sure else "is not surely the same question"
        if best.same >= limits.sure and not is_sure:
            verdict = "is close, but may ask for more or less"
        reason = f"“{best.wording}” {verdict} ({best.same:.2f}; a reply needs {limits.sure}, a hint {limits.likely})"
        return Matches(closest, best if is_sure else None, reason, best if best.same >= limits.likely else None)

    def search(self, query: str, index: Index, limit: int) -> list[Match]:
        """By meaning, across languages, from a few words too. Empty for a subject that no entry has."""
        return [_match(hit) for hit in self.nearest(query, index, limit) if hit.nearness >= self.thresholds.found]

    def serves(self, asked: str, question: str, answer: str) -> float:
        """The verifier's own P(this entry serves this asker)."""
        return _probability(self._verifier.logits(asked, _stored(question, answer), answer)[SERVES])

    def outdated_by(self, remark: str, index: Index) -> list[str]:
        """The entries whose answer the remark says is no longer true."""
        return [
            hit.entry.id
            for hit in self.nearest(remark, index, _LISTED)
            if hit.nearness >= self.thresholds.remark_near
            and _probability(self._logit(remark, hit.entry.wordings[0], hit, OUTDATES)) >= self.thresholds.outdates
        ]

    def _holds_both_ways(self, question: str, best: Match, hits: list[Hit]) -> bool:
        """Near twins are where the verifier is too kind, so one that may ask for more or less gets only a hint."""
        limits, is_passage = self.thresholds, any(hit.entry.answer == best.wording for hit in hits)
        if is_passage or same_error(question, best.wording):
            return True
        needed = limits.reversed_logit - limits.reversed_slope * max(0, limits.near_twin - best.cosine)
        return bool(self._verifier.logits(best.wording, question, "")[SERVES] >= needed)

    def _odds(self, logit: float, hit: Hit, lead: float) -> float:
        limits = self.thresholds
        lead_gain = limits.lead_weight * min(lead, limits.full_lead)
        return limits.bias + limits.verifier_weight * logit + limits.nearness_weight * hit.nearness + lead_gain

    def _logit(self, asked: str, wording: Embedding, hit: Hit, output: int) -> float:
        return float(self._verifier.logits(asked, _stored(wording.text, hit.entry.answer), hit.entry.answer)[output])


def _difference(question: str, hit: Hit) -> str | None:
    """Wordings that an entry has gathered can drift from the question that it shows, so that one has a say too."""
    stored = dict.fromkeys(_stored(wording.text, hit.entry.answer) for wording in (hit.wording, hit.entry.wordings[0]))
    return next(filter(None, (conflict(question, text) for text in stored if text)), None)


def _stored(question: str, answer: str) -> str:
    """What a notice states has no question."""
    return "" if question == answer else question


def _probability(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def _match(hit: Hit, same: float = 0.0) -> Match:
    return Match(hit.entry.id, hit.wording.text, hit.cosine, same)
