from datetime import datetime

import pytest

from core.faq.entry import Answer, Excerpt
from core.faq.freshness import good_until

MONDAY = datetime.fromisoformat("2026-11-02T09:00:00+08:00")


def last_day(text, **fields):
    until = good_until("", Answer((Excerpt(text, MONDAY),), **fields))
    return until and until.date().isoformat()


@pytest.mark.parametrize(
    ("text", "until"),
    [
        ("11月20号截止", "2026-11-21"),
        ("十一楼，1月5日前交", "2027-01-06"),
        ("12月底", "2027-01-01"),
        ("by the 3rd of December", "2026-12-04"),
        ("from Nov 9 to Nov 13", "2026-11-14"),
        ("due 2026-11-30", "2026-12-01"),
        ("tomorrow at 9", "2026-11-03"),
        ("11月9日起改到南门", None),
        ("starting November 9 it is free", None),
        ("每年11月15日供暖", None),
        ("每月15号抄表", None),
        ("built on March 3, 2019", None),
        ("use version 2026.11", None),
        ("every Thursday", None),
    ],
)
def test_the_day_after_which_an_answer_is_stale(text, until):
    assert last_day(text) == until


def test_a_passing_answer_lasts_until_its_weekday_or_three_days():
    assert (last_day("back on Friday", passing=True), last_day("暂时关了", passing=True)) == (
        "2026-11-07",
        "2026-11-05",
    )


def test_only_an_admins_still_true_outlasts_the_day():
    assert (last_day("今天", vouched=True), last_day("今天", lasting=True)) == ("2026-11-03", None)
