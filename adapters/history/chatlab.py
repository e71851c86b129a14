"""ChatLab's interchange format, as one JSON document or as JSON Lines."""

from collections import Counter
from collections.abc import Iterable, Iterator

from adapters.history import records
from adapters.history.content import PRIVATE_CHAT, SERVICE_MESSAGES, with_wechat_text
from adapters.history.documents import values_at
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.times import Times
from core.chat.message import Kind, Message

_KINDS = {
    "0": Kind.TEXT,
    "1": Kind.PHOTO,
    "2": Kind.VOICE,
    "3": Kind.VIDEO,
    "4": Kind.FILE,
    "5": Kind.STICKER,
    "7": Kind.TEXT,
    "25": Kind.TEXT,
    "80": Kind.SERVICE,
    "81": Kind.SERVICE,
}


def read_document(source: Source, skipped: Counter[str]) -> Iterator[Message]:
    meta = next((value for _, _, value in values_at(source, {"meta"})), None)
    found = enumerate(values_at(source, {"messages.item"}), 1)
    return _messages(source, meta, ((f"message {number}", value) for number, (_, _, value) in found), skipped)


def read_lines(source: Source, skipped: Counter[str]) -> Iterator[Message]:
    meta = next((line.get("meta") for _, line in records.json_lines(source) if line.get("_type") == "header"), None)
    found = ((place, line) for place, line in records.json_lines(source) if line.get("_type") == "message")
    return _messages(source, meta, found, skipped)


def _messages(
    source: Source, meta: object, found: Iterable[tuple[str, object]], skipped: Counter[str]
) -> Iterator[Message]:
    if not isinstance(meta, dict) or "type" not in meta:
        raise source.error('"meta" does not say whether this is a group; export it again')
    if str(meta["type"]).lower() != "group":
        raise source.error(PRIVATE_CHAT)
    times = Times()
    for place, value in found:
        with source.at(place):
            message = _message(records.as_record(value), meta, source, times)
        if message.kind is Kind.SERVICE:
            skipped[SERVICE_MESSAGES] += 1
        else:
            yield message


def _message(record: Record, meta: Record, source: Source, times: Times) -> Message:
    message = Message(
        group=records.name(meta, "groupId", "name") or source.stem,
        group_name=records.name(meta, "name"),
        id=records.name(record, "platformMessageId"),
        time=times.read(records.required(record, "timestamp")),
        sender=records.name(record, "groupNickname", "accountName", "sender"),
        sender_id=records.name(record, "sender"),
        kind=_KINDS.get(records.code(record, "type") or "0", Kind.OTHER),
        reply_to=records.name(record, "replyToMessageId") or None,
    )
    return with_wechat_text(message, records.text(record, "content")) if message.kind is Kind.TEXT else message
