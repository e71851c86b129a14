"""The default ranker: one model scores each candidate, and another whether the pair belongs in an FAQ."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.chat.text import language_of
from core.chat.turn import Turn
from core.models.base import BaseModel
from core.models.weights import trained
from core.ranker import Status, Verdict
from core.ranker.signals import Signals, candidate_signals, question_signals
from core.ranker.trees import Trees
from core.windows.window import Window

ANSWER_FILE = "ranker-answer.npz"
WORTH_FILE = "ranker-worth.npz"

# Chinese has the higher bar: it is learned from written chats alone, which are tidy and make the scores too sure.
_PUBLISH = {"zh": 0.7, "en": 0.55}
_REVIEW = 0.3
_WORTH_KEEPING = 0.6
_ANSWERED = 0.3
_ANSWER_PART = 0.45
_MAX_ANSWER_PARTS = 3


class LearnedRanker:
    def __init__(self, encoder: BaseModel, weights: Path) -> None:
        self._answer = Trees.load(trained(weights, ANSWER_FILE))
        self._worth = Trees.load(trained(weights, WORTH_FILE))

    def rank(self, window: Window) -> Verdict:
        question = question_signals(window)
        scores = _chances(self._answer, [question | candidate for candidate in candidate_signals(window)])
        return verdict(window, scores.tolist(), float(_chances(self._worth, [question])[0]))


def _chances(trees: Trees, rows: Sequence[Signals]) -> NDArray[np.float64]:
    names = trees.signals.tolist()
    table = np.array([[row[name] for name in names] for row in rows], np.float32).reshape(-1, len(names))
    return np.asarray(1 / (1 + np.exp(-trees.logits(table))))


def verdict(window: Window, scores: Sequence[float], worth: float) -> Verdict:
    """`scores` are each candidate's chance of being an answer, and `worth` the question's of being an FAQ."""
    scored = [(turn, score if turn.text else 0.0) for turn, score in zip(window.candidates, scores, strict=True)]
    ranked = sorted(scored, key=lambda pair: -pair[1])
    ranking = tuple((turn.id, score) for turn, score in ranked)
    if not ranked or ranked[0][1] < _ANSWERED:
        return Verdict(ranking, (), 0.0, Status.DROPPED, worth >= _WORTH_KEEPING)
    confidence = worth * ranked[0][1]
    # Doubt about the question counts twice: an entry that is no FAQ is the commoner mistake in real chat.
    sure = worth * confidence >= _PUBLISH[language_of(window.text)]
    status = Status.PUBLISHED if sure else Status.REVIEW if confidence >= _REVIEW else Status.DROPPED
    parts = _answer_parts(ranked)
    answer = tuple(turn.id for turn in window.candidates if turn.id in parts)
    return Verdict(ranking, answer, confidence, status, worth >= _WORTH_KEEPING)


def _answer_parts(ranked: Sequence[tuple[Turn, float]]) -> list[str]:
    best = ranked[0][0]
    more = [turn.id for turn, score in ranked[1:] if turn.member == best.member and score >= _ANSWER_PART]
    return [best.id, *more][:_MAX_ANSWER_PARTS]
