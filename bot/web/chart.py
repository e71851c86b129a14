"""The weekly counts, laid out as bars."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from core.group import Week

WEEKS = 12
HEIGHT = 150
SERIES = ("questions", "entries", "replies", "hints")


@dataclass(frozen=True)
class Column:
    monday: date
    counts: tuple[int, ...]
    heights: tuple[float, ...]


def last_mondays(weeks: Mapping[str, Week]) -> list[date]:
    """Where each chart ends, newest first. Together they hold every week with anything in it."""
    ends: list[date] = []
    for monday in sorted((date.fromisoformat(key) for key, week in weeks.items() if week != Week()), reverse=True):
        if not ends or ends[-1] - monday >= timedelta(weeks=WEEKS):
            ends.append(monday)
    return ends


def columns(weeks: Mapping[str, Week], last: date) -> list[Column]:
    mondays = [last - timedelta(weeks=back) for back in reversed(range(WEEKS))]
    counts = {day: tuple(getattr(weeks.get(day.isoformat(), Week()), name) for name in SERIES) for day in mondays}
    highest = max(1, *map(max, counts.values()))
    return [Column(monday, row, tuple(HEIGHT * count / highest for count in row)) for monday, row in counts.items()]
