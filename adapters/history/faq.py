"""A ready FAQ: one question and its answer in each record or row."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from adapters.history import records
from adapters.history.causes import Cause
from adapters.history.cells import is_damaged, unprotect
from adapters.history.content import content_id
from adapters.history.faults import Fault, Place
from adapters.history.records import Record, Records
from adapters.history.source import Source
from adapters.history.tables import Table
from adapters.history.times import Times
from core.chat.events import Imported
from core.chat.identity import letters
from core.chat.message import MAX_TEXT_LENGTH

UNANSWERED = "questions without an answer"
_EXPORTED = (
    "group",
    "group_name",
    "id",
    "answered",
    "author",
    "times_asked",
    "confirmed",
    "source",
    "approved",
    "stale",
    "passing",
    "lasting",
)
_COLUMNS = {
    "question": ("question", "questions", "q", "问题", "問題", "问", "問", "标准问题"),
    "answer": ("answer", "answers", "a", "答案", "回答", "答", "回复"),
    **{key: (key.replace("_", ""),) for key in _EXPORTED},
}
_WORDING_COLUMNS = ("wording", "相似问", "其他问法")
_COUNT_DIGITS = 9
_THOUSANDS = re.compile(r"[,.\s'](?=[0-9]{3}\b)")
_NOT_STALE = ("", "false", "no", "0", "否")


def read(source: Source, found: Records, skipped: Counter[str]) -> Iterator[Imported]:
    dates = ("answered", "confirmed")
    times = Times(source, lambda: (str(record.get(key)) for _, record in found() for key in dates), is_chat=False)
    # A row that an admin adds to an export names no group. It is in that of the row above, or else of the first below.
    group = next(filter(any, (_group(source, place, record) for place, record in found())), ("", ""))
    for place, record in found():
        if any(own := _group(source, place, record)):
            group = own
        with source.at(place):
            entry = _entry(record, *group, times)
        if entry.answer:
            yield entry
        else:
            skipped[UNANSWERED] += 1


def is_header(columns: list[str]) -> bool:
    return all(set(columns) & set(_COLUMNS[key]) for key in ("question", "answer"))


def table_records(table: Table) -> Iterator[tuple[Place, Record]]:
    lists_wordings = any(column.startswith(_WORDING_COLUMNS) for column in table.columns)
    for place, row in table.rows():
        record = _record(row, lists_wordings)
        if any(is_damaged(str(record.get(key, ""))) for key in ("group", "question", "answer")):
            raise table.source.error(Cause.DAMAGED_CELL, place)
        yield place, record


def _record(row: Mapping[str, str], lists_wordings: bool) -> Record:
    cells = {column: unprotect(cell) for column, cell in row.items()}
    fields = {
        key: cells[column] for key, columns in _COLUMNS.items() for column in reversed(columns) if column in cells
    }
    wordings = [cell for column, cell in cells.items() if column.startswith(_WORDING_COLUMNS)]
    return {"answer": "", **fields, **({"wordings": wordings} if lists_wordings else {})}


def _group(source: Source, place: Place, record: Record) -> tuple[str, str]:
    with source.at(place):
        return records.name(record, "group", "group_name"), records.name(record, "group_name")


def _entry(record: Record, group: str, group_name: str, times: Times) -> Imported:
    question = _text(record.get("question"), "question")
    if not question or "answer" not in record:
        raise Fault(Cause.MISSING, key="answer" if question else "question")
    wordings = (_text(wording, "wordings") for wording in records.items(record, "wordings"))
    answered = records.name(record, "answered")
    times_asked = records.plain_code(_THOUSANDS.sub("", records.name(record, "times_asked")))
    if times_asked and (not times_asked.isdecimal() or len(times_asked) > _COUNT_DIGITS):
        raise Fault(Cause.NOT_A_COUNT, key="times_asked")
    entry = Imported(
        group=group,
        group_name=group_name,
        named_group=records.name(record, "group"),
        id=records.name(record, "id") or content_id(letters(question) or question),
        question=question,
        wordings=tuple(filter(None, wordings)),
        lists_wordings="wordings" in record,
        answer=_text(record.get("answer"), "answer"),
        time=times.read(answered) if answered else None,
        author=records.name(record, "author"),
        times_asked=int(times_asked or 1),
    )
    # Every export has had these two, and a row that an admin types has not.
    if not (answered and times_asked):
        return entry
    return replace(
        entry,
        confirmed=times.read(records.name(record, "confirmed") or answered),
        source=records.code(record, "source"),
        vouched=records.flag(record, "approved"),
        stale=records.word(record, "stale") not in _NOT_STALE,
        passing=records.flag(record, "passing"),
        lasting=records.flag(record, "lasting"),
    )


def _text(value: object, key: str) -> str:
    text = records.as_text(value, key).strip()
    if len(text) > MAX_TEXT_LENGTH:
        raise Fault(Cause.FIELD_TOO_LONG, key=key, limit=MAX_TEXT_LENGTH)
    return text
