"""Sentence vectors from the untuned encoder."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.models.base import BaseModel
from core.models.network import WIDTH, MiniLM
from core.models.tokens import vocabulary

Vectors = NDArray[np.float32]

_MAX_TOKENS = 64


class SentenceEncoder:
    def __init__(self, base: BaseModel) -> None:
        self._vocabulary = vocabulary(base)
        self._network = MiniLM(base).to_int8()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors, one row a text."""
        vectors = np.empty((len(texts), WIDTH), np.float32)
        for row, states in enumerate(self._network.infer([self._vocabulary.single(t, _MAX_TOKENS) for t in texts])):
            mean = states.numpy().mean(axis=0)
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors


@functools.cache
def sentence_encoder(base: BaseModel) -> SentenceEncoder:
    return SentenceEncoder(base)
