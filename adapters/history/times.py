"""Times as exporters and spreadsheets write them. One without a zone is local time."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

import dateutil.parser

_YEARS = range(1970, 2200)
_LONGEST = 60
_NUMBER = re.compile(r"[0-9]+([.,][0-9]+)?")
_SPREADSHEET_DAYS = (20_000, 80_000)
_SPREADSHEET_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_UNIX_SECONDS = (1e8, 1e10)

DATE = r"[0-9]{4} ?[-/.年] ?[0-9]{1,2} ?[-/.月] ?[0-9]{1,2}(?: ?日)?"
YEAR_LAST_DATE = r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{4}|[0-9]{2})(?![0-9])"
_HALF_DAY = r"(?:凌晨|早上|上午|中午|下午|傍晚|晚上|[AaPp]\.?[Mm]\.?)"
CLOCK = rf"(?:{_HALF_DAY} ?)?[0-9]{{1,2}}:[0-9]{{2}}(?::[0-9]{{2}}(?:[.,][0-9]+)?)?(?: ?{_HALF_DAY})?"

_ZONE = r"(?: ?(?:UTC|GMT|Z)?(?P<offset>[-+][0-9]{2}:?[0-9]{2})?)"
_NUMERIC = re.compile(rf"(?P<date>{DATE}|{YEAR_LAST_DATE})(?:[ T,]*(?P<clock>{CLOCK})(?P<zone>{_ZONE}))?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})[-/.][0-9]")
_MONTH_NAME = re.compile(r"[0-9]{1,2}[ -][A-Za-z]{3,9}[ -][0-9]{2}|[A-Za-z]{3,9} [0-9]{1,2},? [0-9]{4}")
_AFTERNOON = re.compile("下午|傍晚|晚上|[Pp]")
_MORNING = re.compile("凌晨|早上|上午|[Aa]")


class Times:
    """Reads one file's times. `all_values` is looked through only to tell 3/4/2025 from 4/3/2025."""

    def __init__(self, all_values: Callable[[], Iterable[str]] = tuple) -> None:
        self._all_values = all_values
        self._day_first: bool | None = None

    def read(self, value: str) -> datetime:
        value = " ".join(value.split())
        if not value:
            raise ValueError("the time is missing")
        day_first = self._is_day_first(value)
        with suppress(ValueError, ArithmeticError, OSError):
            time = _parse(value, day_first) if len(value) <= _LONGEST else None
            if time and time.year in _YEARS:
                return time if time.tzinfo else time.astimezone()
        raise ValueError(f"{value[:_LONGEST]!r} is not a time; write it like 2025-10-13 07:12")

    def _is_day_first(self, value: str) -> bool:
        date = _YEAR_LAST.match(value)
        if not date or date[2] == "." or int(date[1]) == int(date[3]):
            return True
        if self._day_first is None:
            dates = filter(None, map(_YEAR_LAST.match, map(str.strip, self._all_values())))
            telling = next((each for each in dates if max(int(each[1]), int(each[3])) > 12), date)
            if max(int(telling[1]), int(telling[3])) <= 12:
                raise ValueError(f"{value[:_LONGEST]!r} may be day or month first; write dates like 2025-10-13")
            self._day_first = int(telling[1]) > 12
        return self._day_first


def _parse(value: str, day_first: bool) -> datetime | None:
    if _NUMBER.fullmatch(value):
        return _from_number(value)
    with suppress(ValueError):
        return datetime.fromisoformat(value)
    if found := _NUMERIC.fullmatch(value):
        zone = found["offset"] or ("Z" if found["zone"] else "")
        return datetime.fromisoformat(f"{_iso_date(found['date'], day_first)}T{_iso_clock(found['clock'])}{zone}")
    return dateutil.parser.parse(value, ignoretz=True) if _MONTH_NAME.match(value) else None


def _from_number(value: str) -> datetime:
    number = float(value.replace(",", "."))
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(timedelta(days=number).total_seconds()))
    for seconds in (number, number / 1000):
        if _UNIX_SECONDS[0] < seconds < _UNIX_SECONDS[1]:
            return datetime.fromtimestamp(seconds).astimezone()
    return datetime.fromisoformat(value)


def _iso_date(date: str, day_first: bool) -> str:
    first, second, third = re.findall("[0-9]+", date)
    if len(first) == 4:
        return f"{first}-{second:0>2}-{third:0>2}"
    day, month = (first, second) if day_first else (second, first)
    return f"{third if len(third) == 4 else '20' + third}-{month:0>2}-{day:0>2}"


def _iso_clock(clock: str | None) -> str:
    if not clock:
        return "00:00"
    hour, minute, second, *_ = *map(int, re.findall("[0-9]+", clock)), 0
    if hour < 12 and (_AFTERNOON.search(clock) or ("中午" in clock and hour < 10)):
        hour += 12
    elif hour == 12 and _MORNING.search(clock):
        hour = 0
    return f"{hour:02}:{minute:02}:{second:02}"
