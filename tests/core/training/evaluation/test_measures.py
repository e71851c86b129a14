import pytest

from core.paper.rankers import TopCandidate, next_message
from core.paper.rbqr import Rbqr
from core.paper.recognizers import PaperRecognizer
from core.training.corpus import chats_from
from core.training.evaluation.measures import Share, answered_windows, flagged_by, question_scores, top_1
from tests.core.training.evaluation.chats import ESTATE, FAQ, rows

NEXT = TopCandidate(next_message, lambda turn: Rbqr()(turn.text))


def scored(log):
    chats = chats_from(log)
    return question_scores(chats, flagged_by(PaperRecognizer(Rbqr()), chats))


def test_precision_recall_and_f1():
    scores = scored(rows(*ESTATE))
    assert (scores.precision, scores.recall) == (Share(3, 4), Share(3, 4))
    scores = scored(rows(*ESTATE[:3]))
    assert (scores.precision.value, scores.recall.value, scores.f1) == (1, 0.5, pytest.approx(2 / 3))


def test_nothing_flagged_scores_zero():
    scores = scored(rows(("求个开锁电话", FAQ)))
    assert (scores.precision.value, scores.f1) == (0, 0)


def test_a_split_question_counts_once_and_a_suggestion_not_at_all():
    log = rows(("门禁坏了", FAQ), ("找谁修？", {"continues": "1"}), ("问过物业吗？", {"answers": "1"}))
    scores = scored(log)
    assert (scores.precision, scores.recall) == (Share(1, 1), Share(1, 1))


def test_top_1_counts_every_answered_question_recognised_or_not():
    assert top_1(answered_windows(chats_from(rows(*ESTATE)), 3), NEXT) == Share(2, 3)


def test_an_answer_beyond_the_window_leaves_its_question_out():
    assert top_1(answered_windows(chats_from(rows(*ESTATE)), 2), NEXT) == Share(2, 2)


def test_a_questions_own_parts_are_no_candidates():
    log = rows(("门禁坏了", FAQ), ("找谁修", {"continues": "1"}), ("找物业", {"answers": "2"}), ("好", {}))
    (case,) = answered_windows(chats_from(log), 2)
    assert case.window.text == "门禁坏了 找谁修"
    assert [turn.id for turn in case.window.candidates] == list(case.answers) == ["3"]


def test_interleaved_groups_have_windows_of_their_own():
    log = [row for pair in zip(rows(*ESTATE, group="a"), rows(*ESTATE, group="b"), strict=True) for row in pair]
    assert top_1(answered_windows(chats_from(log), 3), NEXT) == Share(4, 6)
