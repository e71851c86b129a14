"""The paper's recognizers, which read each message alone: one method (3.1.1, 3.1.2), or the union of two (3.1.3)."""

from collections.abc import Callable, Sequence

from core.chat.turn import Turn
from core.paper.networks import Cnn, Lstm
from core.paper.vectors import WordVectors
from core.recognizer import Prediction

# From a text, P(question).
Method = Callable[[str], float]

_THRESHOLD = 0.5


def by_network(network: Cnn | Lstm, vectors: WordVectors) -> Method:
    return lambda text: float(network([vectors(text)]).sigmoid())


class PaperRecognizer:
    def __init__(self, *methods: Method) -> None:
        self._methods = methods

    def recognize(self, turn: Turn, before: Sequence[Turn]) -> Prediction:
        question = max(method(turn.text) for method in self._methods) if turn.text.strip() else 0.0
        # To the paper, every question is worth keeping.
        return Prediction(question > _THRESHOLD, question, worth=question, stands_alone=question > _THRESHOLD)
