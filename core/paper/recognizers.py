"""The CNN and LSTM as recognizers (3.1.2), and the union of two recognizers (3.1.3)."""

from collections.abc import Sequence

from core.paper.networks import Cnn, Lstm
from core.paper.vectors import WordVectors
from core.recognizer import Reading, Recognizer

_THRESHOLD = 0.5


class NetworkRecognizer:
    def __init__(self, network: Cnn | Lstm, vectors: WordVectors) -> None:
        self._network = network
        self._vectors = vectors

    def read(self, texts: Sequence[str]) -> list[Reading]:
        # One at a time, since a batch's shape changes the last digits.
        return [self._reading(text) if text.strip() else Reading() for text in texts]

    def _reading(self, text: str) -> Reading:
        question = float(self._network([self._vectors(text)]).sigmoid())
        # To the paper, every question is worth keeping.
        return Reading(question > _THRESHOLD, question, worth=question)


class Union:
    def __init__(self, rules: Recognizer, network: Recognizer) -> None:
        self._rules = rules
        self._network = network

    def read(self, texts: Sequence[str]) -> list[Reading]:
        pairs = zip(self._rules.read(texts), self._network.read(texts), strict=True)
        return [by_rules if by_rules.is_question else by_network for by_rules, by_network in pairs]
