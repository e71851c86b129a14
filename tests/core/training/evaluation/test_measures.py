import pytest

from core.paper.rankers import TopCandidate, next_message
from core.paper.rbqr import Rbqr
from core.training.corpus import chats_from
from core.training.evaluation.measures import QuestionScores, Share, question_scores, read_chat, top_1, windows_in
from tests.core.training.evaluation.chats import ESTATE, FAQ, rows

NEXT = TopCandidate(next_message)


def read(log):
    return [read_chat(chat, Rbqr()) for chat in chats_from(log)]


def test_precision_recall_and_f1():
    assert question_scores(read(rows(*ESTATE))) == QuestionScores(Share(3, 4), Share(3, 4))
    scores = question_scores(read(rows(*ESTATE[:3])))
    assert (scores.precision.value, scores.recall.value, scores.f1) == (1, 0.5, pytest.approx(2 / 3))


def test_nothing_flagged_scores_zero():
    scores = question_scores(read(rows(("求个开锁电话", FAQ))))
    assert (scores.precision.value, scores.f1) == (0, 0)


def test_a_split_question_counts_once_and_a_suggestion_not_at_all():
    log = rows(("门禁坏了", FAQ), ("找谁修？", {"continues": "1"}), ("问过物业吗？", {"answers": "1"}))
    assert question_scores(read(log)) == QuestionScores(Share(1, 1), Share(1, 1))


def test_top_1_counts_every_answered_question_recognised_or_not():
    assert top_1(windows_in(read(rows(*ESTATE)), 3), NEXT) == Share(2, 3)


def test_an_answer_beyond_the_window_leaves_its_question_out():
    assert top_1(windows_in(read(rows(*ESTATE)), 2), NEXT) == Share(2, 2)


def test_a_questions_own_parts_take_no_room_in_its_window():
    log = rows(("门禁坏了", FAQ), ("找谁修", {"continues": "1"}), ("找物业", {"answers": "2"}), ("好", {}))
    (case,) = windows_in(read(log), 1)
    assert case.window.text == "门禁坏了 找谁修"
    assert [turn.id for turn in case.window.candidates] == list(case.answers) == ["3"]


def test_interleaved_groups_have_windows_of_their_own():
    log = [row for pair in zip(rows(*ESTATE, group="a"), rows(*ESTATE, group="b"), strict=True) for row in pair]
    assert top_1(windows_in(read(log), 3), NEXT) == Share(4, 6)
