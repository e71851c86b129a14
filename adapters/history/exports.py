"""Reads the records of any exporter that exporters.py describes."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from adapters.history import records
from adapters.history.causes import Cause
from adapters.history.cells import is_damaged
from adapters.history.content import (
    DAMAGED_CELLS,
    PRIVATE_CHATS,
    RECALLED_MESSAGES,
    SERVICE_MESSAGES,
    label_kind,
    with_exported_text,
)
from adapters.history.exporters import Exporter
from adapters.history.records import Record, Records
from adapters.history.senders import NAMELESS, SYSTEM_SENDERS, Senders
from adapters.history.source import Source
from adapters.history.times import Times
from core.chat.message import Kind, Mention, Message, Quote

_GROUP_TYPES = ("group", "群聊")
_GROUP_ENDING = "@chatroom"
_NO_ID = ("", "0")


def fits(exporter: Exporter, record: Record) -> bool:
    """Whether a first record, or a table's header, has the exporter's keys."""
    is_marked = not exporter.marks or any(key in record or records.field(record, key) for key in exporter.marks)
    needed = (exporter.time, exporter.text, exporter.sender)
    return is_marked and all(any(key.partition(".")[0] in record for key in keys) for keys in needed)


def read(source: Source, exporter: Exporter, found: Records, about: Record, skipped: Counter[str]) -> Iterator[Message]:
    """`about` is what the file says above its messages, if anything."""
    groups = _groups(source, exporter, found, about, skipped)
    times = Times(source, lambda: (str(record.get(key)) for _, record in found() for key in exporter.time))
    for place, own in found():
        with source.at(place):
            record = _with_reply(own) | dict(about)
            chat, kind = records.name(record, *exporter.chat), _kind(exporter, record)
            if groups is not None and chat not in groups:
                continue
            if kind is Kind.SERVICE or records.flag(record, *exporter.recalled):
                skipped[SERVICE_MESSAGES if kind is Kind.SERVICE else RECALLED_MESSAGES] += 1
                continue
            message = _message(exporter, record, chat if groups is None else groups[chat], kind, times)
            text = _first(record, exporter.text)
        skipped[DAMAGED_CELLS] += is_damaged(text)
        yield message if is_damaged(text) else with_exported_text(message, text)


def _message(exporter: Exporter, record: Record, group: str, kind: Kind, times: Times) -> Message:
    # An exporter's text time is in its own zone and its number in none, but a spreadsheet may round the number.
    written = [value for key in exporter.time if (value := records.name(record, key))]
    own_id, reply_to = records.name(record, *exporter.id), records.name(record, *exporter.reply_to)
    name = records.name(record, *exporter.sender, *exporter.sender_id)
    quoted = _first(record, exporter.quoted_text)
    return Message(
        group=group,
        group_name=records.name(record, *exporter.chat_name),
        id="" if own_id in _NO_ID else own_id,
        time=times.read(min(written, key=is_damaged, default="")),
        # Replies show the name, and an account's id is not for the group to see.
        sender=NAMELESS if not name or name.startswith("wxid_") else name,
        sender_id=records.name(record, *exporter.sender_id),
        kind=kind,
        reply_to=None if reply_to in _NO_ID else reply_to,
        quote=Quote(records.name(record, *exporter.quoted_sender), quoted) if quoted else None,
        mentions=tuple(map(_mention, records.items(record, "content.mentions"))),
    )


def _first(record: Record, keys: Collection[str]) -> str:
    return next(filter(str.strip, (records.text(record, key) for key in keys)), "")


def _mention(value: object) -> Mention:
    mention = records.as_record(value)
    member = records.name(mention, "uin")
    return Mention(f"@{records.name(mention, 'name')}", "" if member in _NO_ID else member)


def _with_reply(record: Record) -> dict[str, object]:
    """Later releases of qq-chat-exporter moved `content.reply` into the list of elements."""
    content = record.get("content")
    if isinstance(content, dict):
        for element in records.items(content, "elements"):
            if records.field(element, "type") == "reply":
                return {**record, "content": {"reply": records.field(element, "data"), **content}}
    return dict(record)


def _kind(exporter: Exporter, record: Record) -> Kind:
    if records.flag(record, *exporter.system) or records.name(record, *exporter.sender_id) in SYSTEM_SENDERS:
        return Kind.SERVICE
    word = records.code(record, *exporter.type).removesuffix("消息")
    if kind := exporter.kinds.get(f"{word}/{records.code(record, *exporter.subtype)}") or exporter.kinds.get(word):
        return kind
    return Kind.TEXT if exporter.mixed else label_kind(word) or Kind.OTHER


def _groups(
    source: Source, exporter: Exporter, found: Records, about: Record, skipped: Counter[str]
) -> Mapping[str, str] | None:
    """The group id of each chat that is a group, or None where the file says that its one chat is."""
    if exporter.about in about:
        if not (chat_type := records.code(about, *exporter.chat_type)):
            raise source.error(Cause.UNKNOWN_CHAT_TYPE)
        if chat_type not in _GROUP_TYPES:
            raise source.error(Cause.PRIVATE_CHAT)
        return None
    senders: Senders[str] = Senders()
    has_text = False
    for place, own in found():
        with source.at(place):
            record = {**own, **about}
            has_text = has_text or bool(_first(record, exporter.text))
            if _kind(exporter, record) is not Kind.SERVICE:
                chat = records.name(record, *exporter.chat)
                senders.add(chat, records.name(record, *exporter.sender_id, *exporter.sender))
    if senders.chats and not (has_text and any(senders.chats.values())):
        raise source.error(Cause.NO_SENDERS if has_text else Cause.NO_CONTENT)
    groups = [chat for chat in senders.chats if chat.endswith(_GROUP_ENDING) or senders.are_a_group(chat)]
    if senders.chats and not groups:
        raise source.error(Cause.TOO_FEW_SENDERS)
    skipped[PRIVATE_CHATS] = len(senders.chats) - len(groups)
    # Any other id is a row number in one member's database.
    unnamed = [chat for chat in groups if not chat.endswith(_GROUP_ENDING)]
    renamed = {chat: f"{source.stem}-{chat}" if len(unnamed) > 1 else "" for chat in unnamed}
    return {chat: chat for chat in groups} | renamed
