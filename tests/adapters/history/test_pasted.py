import os
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from adapters.history import open_history
from tests.adapters.history.files import write

ZONE = ZoneInfo("Asia/Shanghai")
SAVED = datetime(2026, 3, 2, 10, tzinfo=ZONE)
FORMS = [
    *(("{}：", between) for between in ("\n", "\n\n")),
    *(("{}:\n", between) for between in ("\n", "\n\n")),
    *(("{} 09:00\n", between) for between in ("\n", "\n\n")),
    *(("{} 2026-03-01 09:00\n", between) for between in ("\n", "\n\n")),
]
ANSWERS = [
    "去物业办\n地址：3号楼一层\n电话：5550100\n办公时间 09:00",
    "需要这些材料：\n身份证：原件\n1. 房产证：复印件\n注意：周末不办",
    "分两步\n\n办理流程如下：\n先填表\n\n再交钱",
    "去物业办\n报名截止 2026-03-05 18:00\n过时不候",
    "Here is what you need:\nyour ID\nNote: closed on Sundays\nhttps://example.org/form",
    "先去前台" * 200 + "\n再去财务",
]


@pytest.fixture
def paste(tmp_path):
    def paste(text):
        path = write(tmp_path, text)
        os.utime(path, (SAVED.timestamp(),) * 2)
        return list(open_history(path, zone=ZONE).events())

    return paste


@pytest.mark.parametrize("answer", ANSWERS, ids=range(len(ANSWERS)))
@pytest.mark.parametrize(("heading", "between"), FORMS)
def test_an_answer_of_several_lines_stays_whole(paste, heading, between, answer):
    chat = [("小周", "停车证怎么办？"), ("3-502 老李", answer), ("小周", "谢谢"), ("Ann Lee", "me too")]
    messages = paste(between.join(heading.format(name) + text for name, text in chat))
    assert [(message.sender, message.text) for message in messages] == chat


def test_blank_lines_between_conversations_do_not_join_an_answer_to_its_question(paste):
    messages = paste("小周：几点开门？\n老李：八点\n\n阿明：在哪交费？\n王姐：北门")
    assert [message.sender for message in messages] == ["小周", "老李", "阿明", "王姐"]


def test_thirty_days_without_dates_end_before_the_paste(paste):
    times = [message.time for message in paste("Ann 09:00\nmorning\n\nBob 晚上6:00\nevening\n\n" * 30)]
    assert times == sorted(set(times))
    assert (times[0], times[-1]) == (SAVED - timedelta(days=30, hours=1), SAVED - timedelta(hours=16))


def test_lines_without_times_end_at_the_paste(paste):
    messages = paste("小周：几点开门？\n老李：八点\n" * 50)
    assert messages[-1].time == SAVED
    assert len({message.id for message in messages if message.time_guessed}) == 100


def test_a_date_without_a_year_is_in_the_past(paste):
    first, second = paste("小周(wxid_a) 12-30 09:00:00\n几点开门？\n\n老李(wxid_b) 1月2日 09:00\n八点")
    assert [str(message.time.date()) for message in (first, second)] == ["2025-12-30", "2026-01-02"]
    assert (first.sender, first.sender_id, first.time_guessed) == ("小周", "wxid_a", False)


def test_a_line_is_known_again_only_in_the_same_place(paste):
    def ids(*parts):
        return {message.id for message in paste("".join(parts))}

    pool, gym = (f"小周：{place}几点关门？\n老李：晚上十点\n小周：谢谢\n" for place in ("泳池", "健身房"))
    assert not ids(pool) & ids(gym)
    assert not ids(pool) & ids(pool.replace("十点", "九点"))
    assert ids(pool, gym) == ids(pool) | ids(gym)
