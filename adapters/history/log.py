"""groupfaq's own log: one message in each record."""

from collections import Counter
from collections.abc import Iterator

from adapters.history import records
from adapters.history.causes import Cause
from adapters.history.content import SERVICE_MESSAGES, with_text
from adapters.history.faults import Fault
from adapters.history.records import Record, Records
from adapters.history.source import Source
from adapters.history.times import Times
from core.chat.message import Kind, Message, placeholder_kind

_KINDS = {kind.value: kind for kind in Kind}


def read(source: Source, found: Records, skipped: Counter[str]) -> Iterator[Message]:
    times = Times(source, lambda: (str(record.get("time")) for _, record in found()))
    for place, record in found():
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
        from_admin=records.flag(record, "admin"),
    )
    if message.kind is Kind.TEXT and "text" not in record:
        raise Fault(Cause.MISSING, key="text")
    return with_text(message, records.text(record, "text"))


def _kind(word: str) -> Kind:
    if kind := _KINDS.get(word) or placeholder_kind(f"[{word}]"):
        return kind
    raise Fault(Cause.NOT_A_CHOICE, key="kind", choices=", ".join(_KINDS))
