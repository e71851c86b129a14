"""A ready FAQ: one question and its answer on each line or row."""

from collections import Counter
from collections.abc import Iterator

from adapters.history import records
from adapters.history.cells import is_damaged, unprotect
from adapters.history.content import content_id, letters
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.tables import Row, Table
from adapters.history.times import Times
from core.chat.events import Imported
from core.chat.message import MAX_TEXT_LENGTH

UNANSWERED = "questions without an answer"
_COUNT_DIGITS = 9
_COLUMNS = {
    "question": ("question", "questions", "q", "问题", "問題", "问", "問", "标准问题"),
    "answer": ("answer", "answers", "a", "答案", "回答", "答", "回复"),
    "group": ("group",),
    "group_name": ("groupname",),
    "id": ("id",),
    "answered": ("answered",),
    "author": ("author",),
    "times_asked": ("timesasked",),
}
_WORDING_COLUMNS = ("wording", "相似问", "其他问法")


def read_lines(source: Source, skipped: Counter[str]) -> Iterator[Imported]:
    times = Times()
    for place, record in records.json_lines(source):
        with source.at(place):
            if "answer" not in record:
                raise ValueError('"answer" is missing')
            entry = _entry(record, source, times)
        if entry.answer:
            yield entry
        else:
            skipped[UNANSWERED] += 1


def is_header(columns: list[str]) -> bool:
    return all(set(columns) & set(_COLUMNS[key]) for key in ("question", "answer"))


def read_table(table: Table, skipped: Counter[str]) -> Iterator[Imported]:
    times = Times(lambda: (row.get("answered", "") for _, row in table.rows()))
    for place, row in table.rows():
        record = _record(row)
        with table.source.at(place):
            if any(is_damaged(str(record.get(key, ""))) for key in ("group", "question", "answer")):
                raise ValueError("a spreadsheet has turned a cell into a rounded number or an error; type it as text")
            entry = _entry(record, table.source, times)
        if entry.answer:
            yield entry
        else:
            skipped[UNANSWERED] += 1


def _record(row: Row) -> Record:
    cells = {column: unprotect(cell) for column, cell in row.items()}
    fields = {
        key: cells[column] for key, columns in _COLUMNS.items() for column in reversed(columns) if column in cells
    }
    return {**fields, "wordings": [cell for column, cell in cells.items() if column.startswith(_WORDING_COLUMNS)]}


def _entry(record: Record, source: Source, times: Times) -> Imported:
    question = _text(record.get("question"), "question")
    if not question:
        raise ValueError('"question" is missing')
    wordings = (_text(wording, "wordings") for wording in records.items(record, "wordings"))
    answered = records.name(record, "answered")
    group_name = records.name(record, "group_name")
    return Imported(
        group=records.name(record, "group") or group_name or source.stem,
        group_name=group_name,
        id=records.name(record, "id") or content_id(letters(question) or question),
        question=question,
        wordings=tuple(filter(None, wordings)),
        answer=_text(record.get("answer"), "answer"),
        time=times.read(answered) if answered else None,
        author=records.name(record, "author"),
        times_asked=_count(records.name(record, "times_asked") or "1"),
    )


def _text(value: object, key: str) -> str:
    text = records.as_text(value, key).strip()
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f'"{key}" is longer than {MAX_TEXT_LENGTH:,} characters')
    return text


def _count(value: str) -> int:
    if not value.isdecimal() or len(value) > _COUNT_DIGITS:
        raise ValueError('"times_asked" must be a whole number')
    return int(value)
