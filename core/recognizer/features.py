"""A run of turns as arrays: who speaks to whom, when, and in which words. Training and serving share it."""

import functools
import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum

import numpy as np

from core.chat.text import HAN, fold, word_list
from core.chat.turn import ANSWERING_MEDIA, Turn
from core.models.layers import Array
from core.windows.window import Window


class _Pair(IntEnum):
    """How one turn stands to another."""

    SAME_MEMBER = 0
    PUT_TO = 1
    ADDRESSED_BY = 2
    SPELLS_NAME = 3
    NAME_SPELLED_BY = 4
    QUOTES = 5
    QUOTED_BY = 6
    PUT_TO_ANOTHER = 7
    SHARED = 8
    OVERLAP = 9
    GAP = 10
    JUST_AFTER = 11
    JUST_BEFORE = 12
    DISTANCE = 13


TURN_FEATURES, PAIR_FEATURES = 11, len(_Pair)

_LOOK_BACK = 6
_STILL_CONTEXT = timedelta(hours=1)
_COMMON = frozenset(unit for line in word_list(__package__, "common-words.txt") for unit in line.split())
_UNIT = re.compile(r"[a-z']+|\d+|[\u3400-\u9fff]")
_STEM_LENGTH = 5
_COMPARED_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Scene:
    """The turns that a network reads together, and the place of the one that it is asked about."""

    turns: tuple[Turn, ...]
    focus: int


def scene_of_turn(turn: Turn, before: Sequence[Turn]) -> Scene:
    earlier = [
        other
        for other in before[-_LOOK_BACK:]
        if turn.message.time - other.message.time <= _STILL_CONTEXT or other.id == turn.message.reply_to
    ]
    return Scene((*earlier, turn), len(earlier))


def scene_of_window(window: Window) -> Scene:
    """Its candidates come last."""
    first, *rest = window.parts
    start = scene_of_turn(first, [turn for turn in window.before if turn.id != first.id])
    return Scene((*start.turns, *rest, *window.candidates), start.focus)


def features(scene: Scene) -> tuple[Array, Array]:
    """[turns, TURN_FEATURES] and [turns, turns, PAIR_FEATURES]. Most pairs have nothing in common, and are skipped."""
    turns, size = scene.turns, len(scene.turns)
    members = [turn.member for turn in turns]
    seconds = [turn.message.time.timestamp() for turn in turns]
    wordings = [_wording(turn.text) for turn in turns]
    directed = [_is_directed(turn, members) for turn in turns]
    pairs = _by_place(size).copy()
    first_turns = [members.index(member) for member in members]
    pairs[..., _Pair.SAME_MEMBER] = np.equal.outer(first_turns, first_turns)
    pairs[..., _Pair.GAP] = np.log1p(np.abs(np.subtract.outer(seconds, seconds))) / 5
    for n in itertools.compress(range(size), directed):
        _mark_addressees(pairs, n, turns)
    _mark_names(pairs, turns, members, [folded for folded, _ in wordings])
    for (n, (_, ours)), (k, (_, theirs)) in itertools.combinations(enumerate(wordings), 2):
        if not ours.isdisjoint(theirs):
            shared = len(ours & theirs)
            pairs[n, k, _Pair.SHARED] = pairs[k, n, _Pair.SHARED] = math.log1p(shared)
            pairs[n, k, _Pair.OVERLAP] = pairs[k, n, _Pair.OVERLAP] = shared / (min(len(ours), len(theirs)) + 2)
    directed_share = sum(directed) / (size + 2)
    alone = [
        (
            bool(turn.text),
            turn.message.kind in ANSWERING_MEDIA,
            math.log1p(len(turn.text)) / 4,
            math.log1p(len(wordings[n][1])) / 3,
            directed[n],
            directed_share,
            math.log1p(abs(seconds[n] - seconds[n - 1]) if n else _STILL_CONTEXT.total_seconds()) / 5,
            n == scene.focus,
            n > scene.focus,
            first_turns[n] < n,
            n > 0 and members[n - 1] == members[n],
        )
        for n, turn in enumerate(turns)
    ]
    return np.array(alone, np.float32), pairs


@functools.lru_cache(maxsize=32)
def _by_place(size: int) -> Array:
    pairs, apart = np.zeros((size, size, PAIR_FEATURES), np.float32), np.subtract.outer(range(size), range(size))
    pairs[..., _Pair.JUST_AFTER] = (apart > 0) / np.maximum(apart, 1)
    pairs[..., _Pair.JUST_BEFORE] = pairs[..., _Pair.JUST_AFTER].T
    pairs[..., _Pair.DISTANCE] = np.clip(apart, -10, 10) / 10
    return pairs


def _mark_addressees(pairs: Array, n: int, turns: Sequence[Turn]) -> None:
    addressees = set(turns[n].addressees)
    for k, other in enumerate(turns):
        if other.id == turns[n].message.reply_to:
            pairs[n, k, _Pair.QUOTES] = pairs[k, n, _Pair.QUOTED_BY] = 1
            addressees.add(other.member)
    pairs[n, :, _Pair.PUT_TO_ANOTHER] = 1
    for k, other in enumerate(turns):
        if other.member in addressees:
            pairs[n, k, _Pair.PUT_TO] = pairs[k, n, _Pair.ADDRESSED_BY] = 1
            pairs[n, k, _Pair.PUT_TO_ANOTHER] = 0


def _mark_names(pairs: Array, turns: Sequence[Turn], members: Sequence[str], texts: Sequence[str]) -> None:
    everything = "\0".join(texts)
    for k, other in enumerate(turns):
        if (name := _name(other.message.sender)) in everything:
            for n, text in enumerate(texts):
                if name in text and members[n] != members[k]:
                    pairs[n, k, _Pair.SPELLS_NAME] = pairs[k, n, _Pair.NAME_SPELLED_BY] = 1


def _is_directed(turn: Turn, members: Sequence[str]) -> bool:
    return bool(turn.message.reply_to) or _opens_with_name(turn) or not set(turn.addressees).isdisjoint(members)


def _opens_with_name(turn: Turn) -> bool:
    """A name after the words, of somebody who is not in the conversation, is only a copy to them."""
    return bool(turn.addressees) and not (turn.text and turn.message.text.lstrip().startswith(turn.text[:4]))


@functools.lru_cache(maxsize=1024)
def _wording(text: str) -> tuple[str, frozenset[str]]:
    folded = fold(text[:_COMPARED_CHARACTERS])
    return folded, frozenset(unit[:_STEM_LENGTH] for unit in _UNIT.findall(folded) if unit not in _COMMON)


@functools.lru_cache(maxsize=1024)
def _name(sender: str) -> str:
    """As another member would type it. One so short that it is found by chance is never found."""
    name = fold(sender)
    return name if len(name) >= (2 if HAN.search(name) else 4) else "\n"
