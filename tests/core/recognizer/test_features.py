from dataclasses import replace
from datetime import timedelta

import numpy as np

from core.recognizer.features import PAIR_FEATURES, TURN_FEATURES, Scene, features, scene_of_turn
from tests.chat import START, turn

SAME, PUT_TO, QUOTES, TO_ANOTHER, SHARED = 0, 1, 5, 7, 8


def chat(asker="annika", helper="bob"):
    return [
        turn("where is the bike shed", asker, id="1"),
        turn("behind the bike racks", helper, id="2", reply_to="1"),
        turn("@zed lunch?", "cy", id="3"),
        turn("thanks", asker, id="4"),
    ]


def test_who_speaks_to_whom():
    turns, pairs = features(Scene(chat(), 0))
    assert (turns.shape, pairs.shape) == ((4, TURN_FEATURES), (4, 4, PAIR_FEATURES))
    assert pairs[0, :, SAME].tolist() == [1, 0, 0, 1]
    assert (pairs[1, :, QUOTES].tolist(), pairs[1, :, PUT_TO].tolist()) == ([1, 0, 0, 0], [1, 0, 0, 1])
    assert pairs[:, 0, TO_ANOTHER].tolist() == [0, 0, 1, 0]
    assert (pairs[0, :, SHARED] > 0).tolist() == [False, True, False, False]


def test_members_names_change_nothing():
    for ours, theirs in zip(features(Scene(chat(), 0)), features(Scene(chat("wilhelm", "xu"), 0)), strict=True):
        assert np.array_equal(ours, theirs)


def test_old_turns_are_no_context_unless_quoted():
    first, second, *_ = chat()
    late = replace(second, message=replace(second.message, time=START + timedelta(hours=2)))
    unrelated = replace(late, message=replace(late.message, reply_to=None))
    assert (scene_of_turn(late, [first]).turns, scene_of_turn(unrelated, [first]).turns) == (
        (first, late),
        (unrelated,),
    )
