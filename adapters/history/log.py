"""groupfaq's own log: one message on each line."""

from collections import Counter
from collections.abc import Iterator

from adapters.history import records
from adapters.history.content import SERVICE_MESSAGES, with_text
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.times import Times
from core.chat.message import Kind, Message, placeholder_kind

_KINDS = {kind.value: kind for kind in Kind}


def read(source: Source, skipped: Counter[str]) -> Iterator[Message]:
    times = Times()
    for place, record in records.json_lines(source):
        with source.at(place):
            message = _message(record, times)
        if message.kind is Kind.SERVICE:
            skipped[SERVICE_MESSAGES] += 1
        else:
            yield message


def _message(record: Record, times: Times) -> Message:
    message = Message(
        group=records.required(record, "group"),
        id=records.required(record, "id"),
        time=times.read(records.required(record, "time")),
        sender=records.name(record, "sender", "sender_id") or records.required(record, "sender"),
        sender_id=records.name(record, "sender_id"),
        group_name=records.name(record, "group_name"),
        reply_to=records.name(record, "reply_to") or None,
        kind=_kind(records.name(record, "kind").lower() or Kind.TEXT),
    )
    if message.kind is Kind.TEXT and "text" not in record:
        raise ValueError('"text" is missing')
    return with_text(message, records.text(record, "text"))


def _kind(word: str) -> Kind:
    if kind := _KINDS.get(word) or placeholder_kind(f"[{word}]"):
        return kind
    raise ValueError(f'"kind" must be one of {", ".join(_KINDS)}')
