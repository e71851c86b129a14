import random
from pathlib import Path

from core.training.corpus import Sources
from core.training.matcher.pairs import harder_pairs
from core.training.recognizer.cloze import question_from

WRITTEN = Path(__file__).parents[3] / "training-data"


def test_a_number_gives_way_to_an_asking_word():
    assert question_from("一共有12个", random.Random(1)) in ("一共有多少个", "一共有几个")
    assert question_from("很好看", random.Random(1)) is None


def test_the_harder_pairs_are_seeded_filled_in_and_of_every_kind():
    first, second = (list(harder_pairs(Sources(WRITTEN), random.Random(1))) for _ in range(2))
    pairs = [pair for some in first for pair in some]
    assert first == second
    assert {(pair.holds, pair.output) for pair in pairs} == {(holds, output) for holds in (0, 1) for output in (0, 1)}
    assert not [pair for pair in pairs if "{}" in pair.asked + pair.question]
