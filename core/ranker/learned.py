"""The default ranker: reads a whole window, and judges each candidate and whether the question belongs in an FAQ."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.chat.text import Language, language_of
from core.chat.turn import ANSWERING_MEDIA, Turn
from core.models.heads import sigmoid, softmax
from core.models.runtime import Graph
from core.models.weights import thresholds_of, trained
from core.ranker import Status, Verdict
from core.ranker.outputs import Bearing
from core.recognizer.features import scene_of_window
from core.recognizer.inputs import Role
from core.recognizer.reader import Reader
from core.windows.window import Window

RANKER_FILE = "ranker.onnx"
_MAX_ANSWER_PARTS = 3


@dataclass(frozen=True)
class RankerThresholds:
    # Of P(worth keeping) times P(the best candidate answers).
    # Chinese has the higher bar: it is learned from written chats alone, which make the scores too sure.
    publish: dict[Language, float]
    review: float
    worth_keeping: float
    answered: float
    # For a further message of the best answer's author, for another member's, and for one before it that quotes the
    # question, which the best may only complete.
    same_author_part: float
    other_author_part: float
    quoting_part: float
    undone: float


@dataclass(frozen=True, slots=True)
class Candidate:
    turn: Turn
    answers: float
    undone: float = 0.0
    quotes_question: bool = False


class LearnedRanker:
    def __init__(self, reader: Reader, weights: Path) -> None:
        file = trained(weights, RANKER_FILE)
        self._reader, self._network = reader, Graph(file)
        self._thresholds = thresholds_of(file, RankerThresholds)

    def rank(self, window: Window) -> Verdict:
        return verdict(*self.score(window), language_of(window.text), self._thresholds)

    def score(self, window: Window) -> tuple[list[Candidate], float]:
        """The candidates in chat order, and P(the question is worth keeping)."""
        scene = scene_of_window(window)
        logits = self._reader.logits(self._network, scene)
        bearings = sigmoid(logits[len(logits) - len(window.candidates) :, len(Role) :]).tolist()
        parts = {part.id for part in window.parts}
        # Only a later turn can undo one, and not by merely asking a question that stands alone.
        roles = logits[len(logits) - len(window.candidates) :, : len(Role)].argmax(axis=1)
        said = [
            turn for turn, role in zip(window.candidates, roles, strict=True) if turn.text and role != Role.FAQ_QUESTION
        ]
        may_be_undone = len(said) > 1 or any(turn.message.kind in ANSWERING_MEDIA for turn in window.candidates)
        candidates = [
            Candidate(turn, row[Bearing.ANSWERS], row[Bearing.UNDONE] * may_be_undone, turn.message.reply_to in parts)
            if turn.text or _is_shown_to_asker(turn, window)
            else Candidate(turn, 0.0)
            for turn, row in zip(window.candidates, bearings, strict=True)
        ]
        return candidates, float(softmax(logits[scene.focus, : len(Role)])[Role.FAQ_QUESTION])


def _is_shown_to_asker(turn: Turn, window: Window) -> bool:
    """No model reads a picture, so it needs a sign that it answers: a quote, words with it, or a reaction."""
    place = window.candidates.index(turn)
    around, after = window.candidates[max(0, place - 1) : place + 2], window.candidates[place + 1 : place + 3]
    return turn.message.kind in ANSWERING_MEDIA and (
        turn.message.reply_to in {part.id for part in window.parts}
        or any(other.text and other.member == turn.member for other in around)
        or any(other.member == window.head.member for other in after)
    )


def verdict(candidates: Sequence[Candidate], worth: float, language: Language, thresholds: RankerThresholds) -> Verdict:
    undone = tuple(candidate.turn.id for candidate in candidates if candidate.undone >= thresholds.undone)
    ranked = sorted(candidates, key=lambda candidate: (candidate.turn.id in undone, -candidate.answers))
    ranking = tuple((candidate.turn.id, candidate.answers) for candidate in ranked)
    standing = [c for c in ranked if c.turn.id not in undone and c.answers >= thresholds.answered]
    worth_keeping = worth >= thresholds.worth_keeping
    if not standing:
        return Verdict(ranking, (), 0.0, Status.DROPPED, worth_keeping, undone, attempted=bool(undone))
    best, *others = standing
    confidence = worth * best.answers
    reached = Status.PUBLISHED if confidence >= thresholds.publish[language] else Status.REVIEW
    status = reached if confidence >= thresholds.review else Status.DROPPED

    def completes(other: Candidate) -> bool:
        if other.quotes_question and other.turn.message.time <= best.turn.message.time:
            return other.answers >= thresholds.quoting_part
        same_author = other.turn.member == best.turn.member
        return other.answers >= (thresholds.same_author_part if same_author else thresholds.other_author_part)

    parts = [best, *filter(completes, others)][:_MAX_ANSWER_PARTS]
    answer = tuple(candidate.turn.id for candidate in candidates if candidate in parts)
    return Verdict(ranking, answer, confidence, status, worth_keeping, undone, attempted=True)
