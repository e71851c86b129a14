"""The default recognizer: a tuned transformer, and a linear model over n-grams and set phrases, voting together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.models.base import BaseModel
from core.models.tokens import vocabulary
from core.models.tuning import apply_tuning
from core.models.weights import trained
from core.recognizer import Reading
from core.recognizer.network import MAX_TOKENS, VECTOR_SIZE, ReadingNetwork, Role
from core.recognizer.wording import GramModel, plain

NETWORK_FILE = "recognizer-network.safetensors"
GRAMS_FILE = "recognizer-grams.npz"

_QUESTION = 0.5
_BYTE_RANGE = 127


class LearnedRecognizer:
    def __init__(self, encoder: BaseModel, weights: Path) -> None:
        self._vocabulary = vocabulary(encoder)
        self._network = ReadingNetwork(encoder)
        apply_tuning(self._network, trained(weights, NETWORK_FILE))
        self._network.encoder.to_int8()
        self._grams = GramModel.load(trained(weights, GRAMS_FILE))

    def read(self, texts: Sequence[str]) -> list[Reading]:
        folded = [plain(text) for text in texts]
        distinct = list(dict.fromkeys(filter(None, folded)))
        outputs = self._network.outputs([self._vocabulary.single(text, MAX_TOKENS) for text in distinct])
        outputs[:, : len(Role)] += self._grams.logits(distinct)
        readings = dict(zip(distinct, map(reading_from, outputs), strict=True))
        return [readings.get(text, Reading()) for text in folded]


def reading_from(output: NDArray[np.float32]) -> Reading:
    """`output` is a row as ReadingNetwork gives it."""
    odds = np.exp(output[: len(Role)] - output[: len(Role)].max())
    roles = tuple((odds / odds.sum()).tolist())
    vectors = output[len(Role) :].reshape(2, VECTOR_SIZE)
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-8)
    question = roles[Role.FAQ_QUESTION] + roles[Role.OTHER_QUESTION]
    packed = (units * _BYTE_RANGE).round().astype(np.int8).tobytes()
    return Reading(question >= _QUESTION, question, roles[Role.FAQ_QUESTION], roles, packed)


def vectors_of(reading: Reading) -> NDArray[np.float64]:
    """What the message asks for and what it offers, as two unit rows; zeros for a message without text."""
    return np.frombuffer(reading.vectors or bytes(2 * VECTOR_SIZE), np.int8).reshape(2, VECTOR_SIZE) / _BYTE_RANGE
