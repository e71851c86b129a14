from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from adapters.history.causes import Cause
from adapters.history.faults import Fault
from adapters.history.source import Source
from adapters.history.times import Times
from tests.adapters.history.files import LAYOUTS, said, write

ZONE = ZoneInfo("Asia/Shanghai")


@pytest.fixture
def read(tmp_path):
    source = Source(write(tmp_path, ""), "chat.txt", ZONE)
    source.saved = datetime(2026, 12, 1, tzinfo=ZONE)

    def read(*values):
        times = Times(source, lambda: values)
        return [f"{times.read(value).astimezone(ZONE):%Y-%m-%d %H:%M}" for value in values]

    return read


@pytest.mark.parametrize(
    "value",
    [
        *("2026/3/2 21:05", "2026.03.02 21:05:00", "2026年3月2日 晚上9:05", "2026年3月2日星期一 下午9:05"),
        *("2026 年 3 月 2 日 21时05分", "26-03-02 21:05", "26/3/2 21:05", "26年3月2日 21:05", "02.03.2026 21:05"),
        *("2026-03-02 9:05\u202fPM", "2026-03-02, 9:05 p. m.", "Mar 2, 2026 9:05 PM", "2-Mar-26 21:05"),
        *("2026-03-02T13:05:00.000Z", "2026/3/2 13:05 UTC", "2026/3/2 14:05 GMT+1", "2026/3/2 8:05 -0500"),
        *("Mon, 02 Mar 2026 13:05:00 GMT", "2026/3/2 21:05 CST", "1772456700", "1772456700000", "46083.87847222"),
    ],
)
def test_a_time_in_any_spelling(read, value):
    assert read(value) == ["2026-03-02 21:05"]


@pytest.mark.parametrize(
    ("clock", "meant"),
    [
        ("晚上12:30", "00:30"),
        ("凌晨12:30", "00:30"),
        ("中午12:30", "12:30"),
        ("下午12:30", "12:30"),
        ("中午1:30", "13:30"),
    ],
)
def test_noon_and_midnight(read, clock, meant):
    assert read(f"2026-03-02 {clock}") == [f"2026-03-02 {meant}"]


@pytest.mark.parametrize("day", ["02", "03"])
def test_the_small_hours_follow_their_evening(read, day):
    assert read("2026-03-02 晚上11:50", f"2026-03-{day} 晚上12:30") == ["2026-03-02 23:50", "2026-03-03 00:30"]


@pytest.mark.parametrize(
    ("values", "first"),
    [
        (["3/4/26", "3/13/26"], "2026-03-04"),
        (["03/04/26", "13/04/26"], "2026-04-03"),
        (["3/4/2026", "3/5/2026", "3/7/2026"], "2026-03-04"),
        (["3/4/2026", "4/4/2026", "6/4/2026"], "2026-04-03"),
        (["25-10-13"], "2025-10-13"),
        (["13-10-25"], "2025-10-13"),
        (["24/12/25"], "2025-12-24"),
        (["12/5/2026"], "2026-05-12"),
    ],
)
def test_a_files_dates_show_their_order(read, values, first):
    assert read(*values)[0] == f"{first} 00:00"


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("3/4/2026", Cause.AMBIGUOUS_DATE),
        ("03/04/26 09:00", Cause.AMBIGUOUS_DATE),
        *((value, Cause.BAD_TIME) for value in ("09:00", "March 2026", "2026-13-45", "31/31/26", "1.77E+09", "12")),
    ],
)
def test_what_cannot_be_told_is_not_guessed(read, value, cause):
    with pytest.raises(Fault) as caught:
        read(value)
    assert caught.value.cause is cause


@pytest.mark.parametrize("layout", ["qq", "xlsx", "telegram", "pasted from mail"])
def test_a_time_without_a_zone_is_in_the_groups(tmp_path, layout):
    (time, *_), *_ = said(write(tmp_path, LAYOUTS[layout]), zone=ZoneInfo("America/New_York"))
    assert time.isoformat() == "2025-10-13T07:12:00-04:00"
