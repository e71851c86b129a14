"""A run of turns as arrays: who speaks to whom, when, and in which words. Training and serving share it."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from core.chat.text import HAN, fold, word_list
from core.chat.turn import ANSWERING_MEDIA, Turn
from core.models.layers import Array
from core.windows.window import Window

TURN_FEATURES, PAIR_FEATURES = 11, 14

_LOOK_BACK = 6
_STILL_CONTEXT = timedelta(hours=1)
_COMMON = frozenset(unit for line in word_list(__package__, "common-words.txt") for unit in line.split())
_UNIT = re.compile(r"[a-z']+|\d+|[\u3400-\u9fff]")
_STEM_LENGTH = 5
_COMPARED_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Scene:
    """The turns that a network reads together, and the place of the one that it is asked about."""

    turns: Sequence[Turn]
    focus: int


def scene_of_turn(turn: Turn, before: Sequence[Turn]) -> Scene:
    earlier = [
        other
        for other in before[-_LOOK_BACK:]
        if turn.message.time - other.message.time <= _STILL_CONTEXT or other.id == turn.message.reply_to
    ]
    return Scene([*earlier, turn], len(earlier))


def scene_of_window(window: Window) -> Scene:
    """Its candidates come last."""
    first, *rest = window.parts
    start = scene_of_turn(first, [turn for turn in window.before if turn.id != first.id])
    return Scene([*start.turns, *rest, *window.candidates], start.focus)


def features(scene: Scene) -> tuple[Array, Array]:
    """[turns, TURN_FEATURES] and [turns, turns, PAIR_FEATURES]."""
    turns = scene.turns
    place = np.arange(len(turns))
    seconds = np.array([(turn.message.time - turns[0].message.time).total_seconds() for turn in turns])
    members = np.array([hash(turn.member) for turn in turns])
    same, apart = members[:, None] == members, place[:, None] - place
    folded, content = zip(*(_wording(turn.text) for turn in turns), strict=True)
    names = [_name(turn.message.sender) for turn in turns]
    named = np.array([[other.member in turn.addressees for other in turns] for turn in turns])
    spelled = np.array([[name in text for name in names] for text in folded]) & ~same
    quotes = np.array([[turn.message.reply_to == other.id for other in turns] for turn in turns])
    shared = np.array([[len(ours & theirs) for theirs in content] for ours in content]) * (apart != 0)
    sizes = np.array([len(units) for units in content])
    is_directed = named.any(axis=1) | np.array(
        [_opens_with_name(turn) or bool(turn.message.reply_to) for turn in turns]
    )
    put_to = named | (quotes.astype(np.float32) @ same > 0)
    pairs = [
        *(same, put_to, put_to.T, spelled, spelled.T, quotes, quotes.T),
        is_directed[:, None] & ~put_to,
        np.log1p(shared),
        shared / (np.minimum(sizes[:, None], sizes) + 2),
        np.log1p(np.abs(seconds[:, None] - seconds)) / 5,
        (apart > 0) / np.maximum(apart, 1),
        (apart < 0) / np.maximum(-apart, 1),
        np.clip(apart, -10, 10) / 10,
    ]
    alone = [
        [bool(turn.text) for turn in turns],
        [turn.message.kind in ANSWERING_MEDIA for turn in turns],
        np.log1p([len(turn.text) for turn in turns]) / 4,
        np.log1p(sizes) / 3,
        is_directed,
        np.full(len(turns), is_directed.sum() / (len(turns) + 2)),
        np.log1p(np.abs(np.diff(seconds, prepend=-_STILL_CONTEXT.total_seconds()))) / 5,
        place == scene.focus,
        place > scene.focus,
        (same & (apart > 0)).any(axis=1),
        (same & (apart == 1)).any(axis=1),
    ]
    return np.array(alone, np.float32).T.copy(), np.array(pairs, np.float32).transpose(1, 2, 0).copy()


def _opens_with_name(turn: Turn) -> bool:
    """A name after the words, of somebody who is not in the conversation, is only a copy to them."""
    return bool(turn.addressees) and not (turn.text and turn.message.text.lstrip().startswith(turn.text[:4]))


@functools.lru_cache(maxsize=1024)
def _wording(text: str) -> tuple[str, frozenset[str]]:
    folded = fold(text[:_COMPARED_CHARACTERS])
    return folded, frozenset(unit[:_STEM_LENGTH] for unit in _UNIT.findall(folded) if unit not in _COMMON)


def _name(sender: str) -> str:
    """As another member would type it. One so short that it is found by chance is never found."""
    name = fold(sender)
    return name if len(name) >= (2 if HAN.search(name) else 4) else "\n"
