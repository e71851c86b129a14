"""The default recognizer: judges a message by its words, and by the turns before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from core.chat.turn import Turn
from core.models.heads import softmax
from core.models.runtime import Graph
from core.models.weights import thresholds_of, trained
from core.recognizer import Prediction
from core.recognizer.features import scene_of_turn
from core.recognizer.inputs import Role
from core.recognizer.reader import Reader

RECOGNIZER_FILE = "recognizer.onnx"
# The rest is what the words say alone, which has also been learned from lines that are no chat.
_CONTEXT_SHARE = 0.7
_SILENCE = timedelta(minutes=10)


@dataclass(frozen=True)
class RecognizerThresholds:
    # Of P(statement) by the words alone, from which the turns before it are not read.
    chatter: float
    question: float
    # For a message with no recent turn before it.
    question_out_of_the_blue: float
    # For the bot to speak to its sender: of P(FAQ question), by what came before it, and of P(question).
    stands_alone: dict[str, float]
    may_ask: float
    continues: float


class LearnedRecognizer:
    def __init__(self, reader: Reader, weights: Path) -> None:
        file = trained(weights, RECOGNIZER_FILE)
        self._reader, self._network = reader, Graph(file)
        self._thresholds = thresholds_of(file, RecognizerThresholds)

    def recognize(self, turn: Turn, before: Sequence[Turn]) -> Prediction:
        if not turn.text or (words := self._reader.read(turn.text)).roles[Role.STATEMENT] >= self._thresholds.chatter:
            return Prediction()
        scene, limits = scene_of_turn(turn, before), self._thresholds
        logits, needed = words.role_logits, limits.question_out_of_the_blue
        if scene.focus:
            logits, needed = (
                logits + _CONTEXT_SHARE * (self._reader.logits(self._network, scene)[-1] - logits),
                limits.question,
            )
        roles = softmax(logits).tolist()
        question, continues = roles[Role.FAQ_QUESTION] + roles[Role.OTHER_QUESTION], roles[Role.DETAIL]
        goes_on = continues >= limits.continues
        is_question = question + continues * goes_on >= needed
        worth = roles[Role.FAQ_QUESTION]
        # After a silence, a question is no follow-up and no counter-question.
        is_in_talk = scene.focus and (turn.message.reply_to or turn.message.time - before[-1].message.time < _SILENCE)
        setting = "talk" if is_in_talk else "silence" if scene.focus else "nothing"
        alone = worth if is_in_talk else max(worth, words.roles[Role.FAQ_QUESTION])
        stands_alone = alone >= limits.stands_alone[setting] and question >= limits.may_ask
        return Prediction(is_question, question, worth, stands_alone, goes_on)
