from datetime import UTC, datetime
from typing import get_args

import pytest

from core.chat.message import Message
from core.chat.turn import Turn
from core.models.base import ENCODER
from core.models.weights import SHIPPED
from core.paper import RankerName, methods
from core.paper.rankers import c_scores, re_scores
from core.paper.recognizers import PaperRecognizer
from core.ranker import Status
from core.windows.window import Window

RANK = [0.5, 0.4, 0.6, 0.3]


def window(question, *candidates):
    """Turns are numbered from 0, and one that ends in a question mark is a question."""
    head, *turns = (
        Turn(
            Message(group="g", id=str(n), time=datetime(2026, 3, 2, tzinfo=UTC), sender=f"m{n}", text=text),
            text,
        )
        for n, text in enumerate([question, *candidates])
    )
    return Window(head, [head], [], turns)


def ranker(name):
    return methods.ranker(name, PaperRecognizer(lambda text: text.endswith("?")), ENCODER, SHIPPED)


def test_the_papers_worked_example():
    scores = re_scores(RANK)
    assert scores == pytest.approx([0.5 * 1.1**3, 0.4 * 1.1**2, 0.6 * 1.1, 0.3])
    assert scores.index(max(scores)) == 0


def test_rank_stands_where_its_top_candidate_shares_a_content_word():
    assert c_scores(RANK, "物业几点上班", ["不清楚", "早", "物业八点半", "好的"]) == RANK


@pytest.mark.parametrize(
    ("question", "candidates"),
    [
        ("物业几点上班", ["物业换人了", "早", "八点半", "好的"]),
        ("我的快递在哪", ["不清楚", "早", "我的也在", "好的"]),
        ("where is the gym", ["no idea", "hi", "the lift is broken", "ok"]),
    ],
)
def test_order_counts_where_it_shares_none(question, candidates):
    assert c_scores(RANK, question, candidates) == re_scores(RANK)


def test_next_takes_the_first_statement():
    assert ranker("next").rank(window("物业几点上班?", "哪个物业?", "", "八点半", "谢谢")).answer == ("3",)


def test_the_three_rankings_follow_their_equations():
    texts = ["哈哈哈", "物业八点半开门", "今天好冷", "谢谢"]
    asked = window("物业几点上班?", *texts)
    rank, re_rank, re_rank_com = (
        [score for _, score in sorted(ranker(name).rank(asked).ranking)] for name in ("rank", "re_rank", "re_rank_com")
    )
    assert rank.index(max(rank)) == 1
    assert re_rank == re_scores(rank)
    assert re_rank_com == rank


@pytest.mark.parametrize("name", get_args(RankerName))
def test_questions_and_pictures_come_last_and_the_pick_waits_for_review(name):
    verdict = ranker(name).rank(window("物业几点上班?", "物业几点上班?", "", "🙏"))
    assert [turn for turn, _ in verdict.ranking] == ["3", "1", "2"]
    assert (verdict.answer, verdict.status) == (("3",), Status.REVIEW)


@pytest.mark.parametrize("name", get_args(RankerName))
@pytest.mark.parametrize("candidates", [(), ("有人吗?", "")])
def test_without_a_statement_there_is_no_answer(name, candidates):
    verdict = ranker(name).rank(window("物业几点上班?", *candidates))
    assert (len(verdict.ranking), verdict.answer, verdict.status) == (len(candidates), (), Status.DROPPED)
