"""The matcher's two transformers: the retriever gives a text its vector, and the verifier reads two together."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from core.matcher import Embedding
from core.matcher.inputs import DEPTH, RETRIEVER_FILE, VERIFIER_FILE, retriever_input, verifier_input
from core.matcher.terms import TERMS_VERSION, terms
from core.models.base import BaseModel
from core.models.heads import linear, own_array
from core.models.layers import Array
from core.models.runtime import Encoder, tuned_graph, tuned_version
from core.models.tokens import vocabulary
from core.models.weights import trained

# A question is matched when it is asked, when a reply or hint is due, and when its window closes.
_REMEMBERED = 8192
ANSWER_CHARACTERS = 1000
_BETWEEN = "\x1e"


def entry_text(question: str, answer: str) -> str:
    """The one text under which a question with its answer is embedded and stored."""
    return f"{question.replace(_BETWEEN, ' ')}{_BETWEEN}{answer[:ANSWER_CHARACTERS]}"


class Retriever:
    def __init__(self, base: BaseModel, weights: Path) -> None:
        file = trained(weights, RETRIEVER_FILE)
        self._vocabulary, self._encoder = vocabulary(base), Encoder(base, tuned_graph(base, DEPTH, file))
        self.version = f"{tuned_version(base, file)}-{TERMS_VERSION}"
        self.embed = lru_cache(_REMEMBERED)(self._embed)

    def _embed(self, text: str) -> Embedding:
        question, _, answer = text.partition(_BETWEEN)
        mean = self._encoder.states(retriever_input(self._vocabulary, question, answer)).mean(axis=0)
        vector = (mean / np.sqrt(np.square(mean).sum())).astype(np.float16)
        return Embedding(text, vector, " ".join(sorted(terms(question) | terms(answer))))


class Verifier:
    def __init__(self, base: BaseModel, vocabulary_of: BaseModel, weights: Path) -> None:
        self.file = trained(weights, VERIFIER_FILE)
        self._vocabulary, self._encoder = vocabulary(vocabulary_of), Encoder(base, tuned_graph(base, DEPTH, self.file))
        self._hidden, self._out = (
            (own_array(self.file, f"{head}.weight"), own_array(self.file, f"{head}.bias")) for head in ("hidden", "out")
        )
        self.logits = lru_cache(_REMEMBERED)(self._logits)

    def _logits(self, asked: str, question: str, answer: str) -> Array:
        first = self._encoder.states(verifier_input(self._vocabulary, asked, question, answer))[0]
        return linear(np.tanh(linear(first, *self._hidden)), *self._out)
