"""The reader: a small transformer and a linear model, which judge one message's words together."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from core.models.base import BaseModel
from core.models.heads import linear, own_array, sigmoid, softmax
from core.models.layers import Array
from core.models.runtime import Encoder, Graph
from core.models.tokens import vocabulary
from core.models.weights import thresholds_of, trained
from core.recognizer.features import Scene, features
from core.recognizer.grams import GRAMS_FILE, GramModel, grams
from core.recognizer.inputs import READER_FILE, READER_HEADS_FILE, READERS_VOTE, Role, Trait, reader_input, tagger_input

_TEXTS_REMEMBERED = 4096


@dataclass(frozen=True)
class ReaderThresholds:
    """For each trait that decides something, the probability from which a text has it."""

    undoes: float
    unfit: float
    points: float
    passing: float
    notice: float
    # For a member's notice, which costs an admin a review.
    plainly_notice: float
    change: float


@dataclass(frozen=True, slots=True)
class Scores:
    """What a message's words say alone."""

    # The transformer's row, then the linear model's.
    row: Array
    # The two's vote on each role, as logits and as probabilities, and on each trait.
    role_logits: Array
    roles: list[float]
    traits: list[float]


@dataclass(frozen=True, slots=True)
class TaggedToken:
    start: int
    end: int
    # Log-odds.
    aside: float
    name: float


class Reader:
    def __init__(self, base: BaseModel, weights: Path) -> None:
        file, heads = trained(weights, READER_FILE), trained(weights, READER_HEADS_FILE)
        self.thresholds = thresholds_of(file, ReaderThresholds)
        self._vocabulary, self._encoder = vocabulary(base), Encoder(base, file)
        self._row_head, self._tag_head = (
            (own_array(heads, f"{head}.weight"), own_array(heads, f"{head}.bias")) for head in ("row", "tags")
        )
        self._grams = GramModel.load(trained(weights, GRAMS_FILE))
        self.read = lru_cache(_TEXTS_REMEMBERED)(self._read)
        self.logits = lru_cache(_TEXTS_REMEMBERED // 2)(self._logits)
        self.tagged = lru_cache(_TEXTS_REMEMBERED // 8)(self._tagged)

    def probability(self, trait: Trait, text: str) -> float:
        return self.read(text).traits[trait] if text else 0.0

    def has(self, trait: Trait, text: str) -> bool:
        threshold: float = getattr(self.thresholds, trait.name.lower())
        return self.probability(trait, text) >= threshold

    def _logits(self, network: Graph, scene: Scene) -> Array:
        """What a network over whole turns makes of each turn of the scene."""
        turns, pairs = features(scene)
        rows = np.array([self.read(turn.text).row for turn in scene.turns])
        focus = np.zeros(len(turns), np.float32)
        focus[scene.focus] = 1
        return network(rows=rows, turns=turns, pairs=pairs, focus=focus)

    def _read(self, text: str) -> Scores:
        row, by_grams, count = self._row(text), self._grams.row(grams(text)) * bool(text), len(Role) + len(Trait)
        vote = READERS_VOTE * row[:count] + (1 - READERS_VOTE) * by_grams[:count]
        roles, traits = vote[: len(Role)], vote[len(Role) :]
        return Scores(np.concatenate([row, by_grams]), roles, softmax(roles).tolist(), sigmoid(traits).tolist())

    def _row(self, text: str) -> Array:
        weight, bias = self._row_head
        if not text:
            return np.zeros_like(bias)
        states = self._encoder.states(reader_input(self._vocabulary, text))
        return linear(np.concatenate([states[0], states.mean(axis=0)]), weight, bias)

    def _tagged(self, text: str) -> list[TaggedToken]:
        tokens, places = tagger_input(self._vocabulary, text)
        logits = linear(self._encoder.states(tokens)[1:-1], *self._tag_head).tolist()
        return [TaggedToken(*place, *tags) for place, tags in zip(places, logits, strict=True)]
