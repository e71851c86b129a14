"""The reader: a small transformer and a linear model, which judge one message's words together."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.models.base import BaseModel
from core.models.heads import linear, own_array, sigmoid, softmax
from core.models.layers import Array
from core.models.runtime import Encoder, Graph, remembered
from core.models.tokens import vocabulary
from core.models.weights import thresholds_of, trained
from core.recognizer.features import Scene, features
from core.recognizer.grams import GRAMS_FILE, GramModel, grams
from core.recognizer.inputs import DEPTH, READER_FILE, READERS_VOTE, Role, Trait, reader_input, tagger_input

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
    # Of the linear model's P(statement) and P(trait), past which the transformer is not asked.
    plain_statement: float
    plainly_not: float


@dataclass(frozen=True, slots=True)
class TaggedToken:
    start: int
    end: int
    # Log-odds.
    aside: float
    name: float


class Reader:
    def __init__(self, base: BaseModel, weights: Path) -> None:
        file = trained(weights, READER_FILE)
        self.thresholds = thresholds_of(file, ReaderThresholds)
        self._vocabulary, self._encoder = vocabulary(base), Encoder(base, DEPTH, file)
        self._row_head, self._tag_head = (
            (own_array(file, f"{head}.weight"), own_array(file, f"{head}.bias")) for head in ("row", "tags")
        )
        self._grams = GramModel.load(trained(weights, GRAMS_FILE))
        self.row = remembered(self._row, _TEXTS_REMEMBERED)
        self.gram_row = remembered(self._gram_row, _TEXTS_REMEMBERED)
        self.tagged = remembered(self._tagged, _TEXTS_REMEMBERED // 8)

    def is_surely_statement(self, text: str) -> bool:
        """By the linear model alone, which lets most chatter pass by the transformer."""
        return bool(softmax(self.gram_row(text)[: len(Role)])[Role.STATEMENT] >= self.thresholds.plain_statement)

    def roles(self, text: str) -> Array:
        """Each role's probability, going by the words alone."""
        return softmax(self.role_logits(text))

    def role_logits(self, text: str) -> Array:
        return self._vote(text, slice(len(Role)))

    def probability(self, trait: Trait, text: str) -> float:
        column = len(Role) + trait
        if not text or sigmoid(self.gram_row(text)[column]) < self.thresholds.plainly_not:
            return 0.0
        return float(sigmoid(self._vote(text, column)))

    def has(self, trait: Trait, text: str) -> bool:
        threshold: float = getattr(self.thresholds, trait.name.lower())
        return self.probability(trait, text) >= threshold

    def logits(self, network: Graph, scene: Scene) -> Array:
        """What a network over whole turns makes of each turn of the scene."""
        turns, pairs = features(scene)
        rows = np.stack([np.concatenate([self.row(turn.text), self.gram_row(turn.text)]) for turn in scene.turns])
        focus = np.zeros(len(turns), np.float32)
        focus[scene.focus] = 1
        return network(rows=rows, turns=turns, pairs=pairs, focus=focus)

    def _vote(self, text: str, columns: int | slice) -> Array:
        return np.asarray(READERS_VOTE * self.row(text)[columns] + (1 - READERS_VOTE) * self.gram_row(text)[columns])

    def _gram_row(self, text: str) -> Array:
        return self._grams.row(grams(text)) * np.float32(bool(text))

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
