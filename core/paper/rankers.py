"""Rank, Re_rank and Re_rank_com (4.1), and the plain rule that the next message is the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.chat.text import word_list
from core.chat.turn import Turn
from core.paper.networks import TwM
from core.paper.vectors import WordVectors
from core.paper.words import words
from core.ranker import Status, Verdict
from core.windows.window import Window

# λ of equation 3, as in the paper's worked example.
_ORDER_GAIN = 0.1
_FUNCTION_WORDS = frozenset(word for line in word_list("core.paper", "function_words.txt") for word in line.split())

# From a question and its candidates in chat order, a score for each.
Scorer = Callable[[str, Sequence[str]], list[float]]


def re_scores(d_scores: Sequence[float]) -> list[float]:
    """Equation 3: the earlier a candidate, the more it gains."""
    return [
        score * (1 + _ORDER_GAIN) ** order
        for order, score in zip(reversed(range(len(d_scores))), d_scores, strict=True)
    ]


def c_scores(d_scores: Sequence[float], question: str, candidates: Sequence[str]) -> list[float]:
    """Equations 4 and 5: Rank stands if its top candidate shares a content word with the question."""
    top = candidates[d_scores.index(max(d_scores))]
    shared = (set(words(question)) & set(words(top))) - _FUNCTION_WORDS
    return list(d_scores) if shared else re_scores(d_scores)


def next_message(question: str, candidates: Sequence[str]) -> list[float]:
    return [1 / (2 + place) for place in range(len(candidates))]


@dataclass(frozen=True)
class TwMScorers:
    network: TwM
    vectors: WordVectors

    def rank(self, question: str, candidates: Sequence[str]) -> list[float]:
        return self.network.d_scores(self.vectors(question), [self.vectors(text) for text in candidates])

    def re_rank(self, question: str, candidates: Sequence[str]) -> list[float]:
        return re_scores(self.rank(question, candidates))

    def re_rank_com(self, question: str, candidates: Sequence[str]) -> list[float]:
        return c_scores(self.rank(question, candidates), question, candidates)


class TopCandidate:
    """Picks the best-scored candidate. It cannot tell that nobody answered, so every pick waits for review."""

    def __init__(self, scorer: Scorer, is_question: Callable[[Turn], bool]) -> None:
        self._scorer, self._is_question = scorer, is_question

    def rank(self, window: Window) -> Verdict:
        # 2.2: a question is never answered with a question.
        texts = {turn.id: turn.text for turn in window.candidates if turn.text and not self._is_question(turn)}
        left_out = tuple((turn.id, 0.0) for turn in window.candidates if turn.id not in texts)
        if not texts:
            return Verdict(left_out, (), 0.0, Status.DROPPED, worth_keeping=True)
        scores = self._scorer(window.text, list(texts.values()))
        ranking = sorted(zip(texts, scores, strict=True), key=lambda scored: -scored[1])
        best, score = ranking[0]
        return Verdict(
            (*ranking, *left_out), (best,), min(score, 1.0), Status.REVIEW, worth_keeping=True, attempted=True
        )
