"""A ready FAQ: one question and its answer on each line or row."""

from collections import Counter
from collections.abc import Iterator

from adapters.history import records
from adapters.history.content import content_id, letters
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.times import Times
from core.events import Imported
from core.message import MAX_TEXT_LENGTH

UNANSWERED = "questions without an answer"
_COUNT_DIGITS = 9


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
