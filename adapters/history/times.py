"""Times as exporters and spreadsheets write them. dateutil parses; this adds Chinese, numbers and date order."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cached_property

import dateutil.parser

from adapters.history.causes import Cause
from adapters.history.faults import Fault
from adapters.history.source import Source

_YEARS = range(1970, 2200)
_LONGEST = 60
_NUMBER = re.compile(r"[0-9]++(?:[.,][0-9]++)?(?:[eE]\+?[0-9]++)?")
_SPREADSHEET_DAYS = (20_000, 80_000)
_SPREADSHEET_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_UNIX_SECONDS = (1e8, 1e10)

_FULL_DATE = r"[0-9]{4} ?[-/.年] ?[0-9]{1,2} ?[-/.月] ?[0-9]{1,2}(?: ?[日号])?"
_SHORT_DATE = re.compile(r"([0-9]{1,2})([-/.年])([0-9]{1,2})[-/.月]([0-9]{4}|[0-9]{1,2})(?![0-9])日?")
DATE = rf"(?:{_FULL_DATE}|{_SHORT_DATE.pattern})"
_HALF_DAY = "凌晨|半夜|午夜|清晨|早上|上午|中午|下午|傍晚|晚上|深夜"
_AM_PM = r"[AaPp]\.?\s?[Mm]\.?"
_DIGITAL = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]{1,9})?)?"
CLOCK = rf"(?:(?:{_HALF_DAY}) ?)?{_DIGITAL}(?:\s?(?:{_AM_PM}|{_HALF_DAY}))?"
WEEKDAY = "(?:星期|周|週)[一二三四五六日天]"

# dateutil would take what a date lacks from today.
_WHOLE_DATE = re.compile(
    rf"{_FULL_DATE}|[0-9]{{1,2}}[ -][A-Za-z]{{3,9}}\.?[ -][0-9]{{2}}|[A-Za-z]{{3}}\.? [0-9]{{1,2}},? [0-9]"
)
# It knows no Chinese, and reads "UTC+8" the POSIX way, as west of Greenwich.
_SKIPPED = re.compile(rf"{_HALF_DAY}|{WEEKDAY}|[日号秒]|(?:UTC|GMT)(?=[-+])")
_SEPARATORS = str.maketrans("年月时分", "--::")

# Where the year, month and day stand.
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = (0, 1, 2), (2, 1, 0), (2, 0, 1)
_Order = tuple[int, int, int]
# Of two readings of 25-10-13, one this much older than the other is not meant.
_FAR_OLDER = timedelta(days=5 * 365)
_DAYS_THAT_TELL = 3


class Times:
    """Reads one file's times. `all_values` is looked through only to tell 3/4/2025 from 4/3/2025."""

    def __init__(self, source: Source, all_values: Callable[[], Iterable[str]] = tuple, is_chat: bool = True) -> None:
        self._source = source
        self._all_values = all_values
        self._is_chat = is_chat
        self._orders: dict[str, _Order] = {}
        self._previous: datetime | None = None

    def read(self, value: str) -> datetime:
        value = " ".join(value.split())
        if not value:
            raise Fault(Cause.NO_TIME)
        with suppress(ValueError, ArithmeticError, OSError):
            time = self._parse(value) if len(value) <= _LONGEST else None
            if time and time.year in _YEARS:
                self._previous = time if time.tzinfo else self.local(time)
                return self._previous
        raise Fault(Cause.BAD_TIME, value=value[:_LONGEST])

    def local(self, time: datetime) -> datetime:
        """A time on the wall clock of the file's zone."""
        return time.replace(tzinfo=self._source.zone) if self._source.zone else time.replace(tzinfo=None).astimezone()

    def _parse(self, value: str) -> datetime | None:
        if _NUMBER.fullmatch(value):
            return self._from_number(value)
        with suppress(ValueError):
            return datetime.fromisoformat(value)
        if short := _SHORT_DATE.match(value):
            value = f"{_date(short, self._order(short))} {value[short.end() :]}"
        if not _WHOLE_DATE.search(value):
            return None
        plain = re.sub(r" ?([-:]) ?(?=[0-9])", r"\1", _SKIPPED.sub(" ", value).translate(_SEPARATORS)).rstrip(": ")
        time = dateutil.parser.parse(re.sub(r"(?i)\b([ap])\. ?m\.", r"\1m", plain), tzinfos=lambda _, offset: offset)
        half_day = re.search(_HALF_DAY, value)
        return self._in_half_day(time, half_day[0]) if half_day else time

    def _from_number(self, value: str) -> datetime:
        number = float(value.replace(",", "."))
        if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
            return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(timedelta(days=number).total_seconds()))
        # A spreadsheet's 1.76E+09 has lost the day.
        is_whole = "e" not in value.lower() or len(value) > len("1.76031072E+09")
        for seconds in (number, number / 1000):
            if is_whole and _UNIX_SECONDS[0] < seconds < _UNIX_SECONDS[1]:
                return datetime.fromtimestamp(seconds).astimezone(self._source.zone)
        return datetime.fromisoformat(value)

    def _in_half_day(self, time: datetime, word: str) -> datetime:
        at_night = word in ("晚上", "深夜", "半夜", "午夜")
        if time.hour == 12 and word not in ("中午", "下午"):
            time = time.replace(hour=0)
        elif time.hour < 12 and (
            word in ("下午", "傍晚") or (word == "中午" and time.hour < 10) or (at_night and time.hour >= 5)
        ):
            return time.replace(hour=time.hour + 12)
        # People give the small hours the date of the evening before, and programs do not.
        evening = self._previous and self._previous.date() == time.date() and self._previous.hour >= 12
        return time + timedelta(days=1) if at_night and evening and time.hour < 5 else time

    @cached_property
    def _short_dates(self) -> dict[str, re.Match[str]]:
        found = (_SHORT_DATE.match(value.strip()) for value in self._all_values())
        return {each[0]: each for each in found if each}

    def _order(self, short: re.Match[str]) -> _Order:
        """The one in which all the file's dates of this spelling make sense."""
        spelling = _spelling(short)
        if spelling in self._orders:
            return self._orders[spelling]
        spelled = [each for each in {**self._short_dates, short[0]: short}.values() if _spelling(each) == spelling]
        dates = {order: [_date(each, order) for each in spelled] for order in _possible_orders(short)}
        valid = {order: {day for day in days if day} for order, days in dates.items()}
        orders = _best(list(dates), lambda order: -dates[order].count(None))
        if not valid[orders[0]]:
            raise ValueError(short[0])
        latest = {order: max(valid[order]) for order in orders}
        orders = _best(orders, lambda order: latest[order] <= self._source.saved.date() + timedelta(days=1))
        newest = max(latest[order] for order in orders)
        orders = _best(orders, lambda order: newest - latest[order] < _FAR_OLDER)
        if self._is_chat and len(spelled) >= _DAYS_THAT_TELL:
            # The wrong order spreads days that follow each other over months or years.
            spans = {order: latest[order] - min(valid[order]) for order in orders}
            orders = _best(orders, lambda order: spans[order] <= 5 * min(spans.values()))
        orders = _best(orders, lambda order: (order == _YEAR_FIRST) == (short[2] == "-"))
        if len({_date(short, order) for order in orders}) > 1:
            raise Fault(Cause.AMBIGUOUS_DATE, value=short.string)
        if len(orders) == 1 and self._short_dates:
            self._orders[spelling] = orders[0]
        return orders[0]


def _spelling(short: re.Match[str]) -> str:
    return f"{short[2]}{len(short[4]) == 4}"


def _possible_orders(short: re.Match[str]) -> list[_Order]:
    if short[2] == "年":
        return [_YEAR_FIRST]
    return [_YEAR_FIRST, _DAY_FIRST] if short[2] == "." else [_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST]


def _date(short: re.Match[str], order: _Order) -> date | None:
    year, month, day = (short.group(1, 3, 4)[place] for place in order)
    with suppress(ValueError):
        return date(int(year) + 2000 * (len(year) == 2), int(month), int(day)) if len(year) > 1 else None
    return None


def _best(orders: list[_Order], score: Callable[[_Order], int]) -> list[_Order]:
    top = max(map(score, orders))
    return [order for order in orders if score(order) == top]
