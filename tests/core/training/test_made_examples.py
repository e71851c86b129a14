import random
from pathlib import Path

from core.training.matcher.data import template_pairs
from core.training.recognizer.cloze import question_from

WRITTEN = Path(__file__).parents[3] / "training-data"


def test_a_number_gives_way_to_an_asking_word():
    assert question_from("一共有12个", random.Random(1)) in ("一共有多少个", "一共有几个")
    assert question_from("很好看", random.Random(1)) is None


def test_template_pairs_are_seeded_filled_in_and_of_both_kinds():
    pairs = list(template_pairs(WRITTEN, 300, random.Random(1)))
    assert pairs == list(template_pairs(WRITTEN, 300, random.Random(1)))
    assert {same for _, _, same in pairs} == {True, False}
    assert not [pair for pair in pairs if pair[0] == pair[1] or "{" in pair[0] + pair[1]]
