"""The weekly counts, laid out as bars."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from datetime import date, timedelta

from core.group import Week

WEEKS = 12
HEIGHT = 150


@dataclass(frozen=True)
class Column:
    monday: date
    counts: tuple[int, ...]
    heights: tuple[float, ...]


def columns(weeks: Mapping[str, Week]) -> list[Column]:
    """Up to the last week with anything in it, so that an old import shows too."""
    if not weeks:
        return []
    last = date.fromisoformat(max(weeks))
    mondays = [last - timedelta(weeks=back) for back in reversed(range(WEEKS))]
    counts = {monday: astuple(weeks.get(monday.isoformat(), Week())) for monday in mondays}
    highest = max(1, *map(max, counts.values()))
    return [Column(monday, row, tuple(HEIGHT * count / highest for count in row)) for monday, row in counts.items()]
