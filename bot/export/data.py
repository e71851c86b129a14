"""The formats that hold every wording, and that `groupfaq import` reads back."""

import csv
import io
import json
from collections.abc import Sequence

from adapters.history.cells import protect
from bot.export.entry import ExportedEntry

_COLUMNS = [
    "question",
    "answer",
    "answered",
    "stale",
    "times_asked",
    "group",
    "group_name",
    "id",
    "confirmed",
    "source",
    "approved",
    "passing",
    "lasting",
]


def as_json_lines(entries: Sequence[ExportedEntry]) -> str:
    records = ({**_fields(entry), "wordings": entry.wordings} for entry in entries)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_csv(entries: Sequence[ExportedEntry]) -> str:
    columns = [*_COLUMNS, "author"] if any(entry.author for entry in entries) else _COLUMNS
    # A column for each wording, since any separator could also stand inside one.
    most_wordings = max((len(entry.wordings) for entry in entries), default=0)
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow([*columns, *(f"wording_{number + 1}" for number in range(most_wordings))])
    for entry in entries:
        fields = _fields(entry)
        cells = [*(_cell(fields.get(column, "")) for column in columns), *entry.wordings]
        writer.writerow([*map(protect, cells), *[""] * (most_wordings - len(entry.wordings))])
    return file.getvalue()


def _cell(value: str | int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _fields(entry: ExportedEntry) -> dict[str, str | int]:
    return {
        "group": entry.group,
        "group_name": entry.group_name,
        "id": entry.id,
        "question": entry.question,
        "answer": entry.answer,
        "answered": entry.answered.isoformat(),
        "stale": entry.stale or "",
        "times_asked": entry.times_asked,
        "confirmed": (entry.confirmed or entry.answered).isoformat(),
        "source": entry.source,
        "approved": entry.approved,
        "passing": entry.passing,
        "lasting": entry.lasting,
        **({"author": entry.author} if entry.author else {}),
    }
