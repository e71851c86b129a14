"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from adapters.history import records
from adapters.history.content import PRIVATE_CHAT, PRIVATE_CHATS, SERVICE_MESSAGES, with_text
from adapters.history.documents import values_at
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.timeline import Happening
from adapters.history.times import Times
from core.events import Joined
from core.message import Kind, Mention, Message

_CHATS = ("", "chats.list.item.", "left_chats.list.item.")
_PATHS = {chat + key for chat in _CHATS for key in ("name", "type", "id", "messages.item")}
_SUPERGROUPS = ("private_supergroup", "public_supergroup")
# The Bot API counts a supergroup's id down from here.
_SUPERGROUP_BASE = -(10**12)
# Exports before 2021 add one of these to a group's id.
_OLD_OFFSETS = {"private_group": 2**32, "private_supergroup": 2**33, "public_supergroup": 2**33}
_KINDS = {"sticker": Kind.STICKER, "animation": Kind.STICKER, "voice_message": Kind.VOICE, "video_file": Kind.VIDEO}
_JOINING = ("join_group_by_link", "join_group_by_request")


@dataclass
class _Chat:
    fields: dict[str, object] = field(default_factory=dict)
    has_messages: bool = False
    # By message id. A post in a topic "replies" to the message that made the topic.
    topics: dict[str, str] = field(default_factory=dict)

    @property
    def is_group(self) -> bool:
        return self.fields.get("type") in ("private_group", *_SUPERGROUPS)

    def group_id(self, is_old: bool) -> str:
        """As the live bot knows it."""
        kind, number = str(self.fields["type"]), records.required(self.fields, "id")
        if not number.isdecimal():
            return number
        bare = int(number) % _OLD_OFFSETS[kind] if is_old else int(number)
        return str(_SUPERGROUP_BASE - bare if kind in _SUPERGROUPS else -bare)


def read(source: Source, skipped: Counter[str]) -> Iterator[Happening]:
    chat, times, has_group = _Chat(), Times(), False
    for number, (path, value) in enumerate(values_at(source, _PATHS)):
        key = path.rpartition(".")[2]
        if key != "item":
            if chat.has_messages or key in chat.fields:
                chat = _Chat()
            chat.fields[key] = value
            continue
        if "type" not in chat.fields:
            raise source.error("a chat's messages come before its type; use the file as Telegram wrote it")
        skipped[PRIVATE_CHATS] += not (chat.is_group or chat.has_messages)
        chat.has_messages, has_group = True, has_group or chat.is_group
        if chat.is_group:
            with source.at(f"message {value.get('id', number) if isinstance(value, dict) else number!s:.20}"):
                event = _event(records.as_record(value), chat, times)
            skipped[SERVICE_MESSAGES] += not isinstance(event, Message)
            if event:
                yield event
    if skipped[PRIVATE_CHATS] and not has_group:
        raise source.error(f"{PRIVATE_CHAT}; nor is a channel")


def _event(record: Record, chat: _Chat, times: Times) -> Happening | None:
    message_id = records.required(record, "id")
    time = times.read(records.name(record, "date_unixtime", "date"))
    group = chat.group_id(is_old=isinstance(record.get("from_id", record.get("actor_id")), int))
    if record.get("type") != "message":
        if record.get("action") == "topic_created":
            chat.topics[message_id] = message_id
        return (
            Joined(group, time, _member(records.name(record, "actor_id"))) if record.get("action") in _JOINING else None
        )
    replied = "" if record.get("reply_to_peer_id") else records.name(record, "reply_to_message_id")
    if topic := chat.topics.get(replied, ""):
        chat.topics[message_id] = topic
    text, mentions = _words(record.get("text"))
    is_supergroup = chat.fields["type"] in _SUPERGROUPS
    message = Message(
        group=group,
        group_name=records.name(chat.fields, "name"),
        # A basic group numbers its messages anew for each member, so the bot's ids are others.
        id=message_id if is_supergroup else f"file-{message_id}",
        time=time,
        sender=records.name(record, "from") or "Deleted account",
        sender_id=_member(records.name(record, "from_id")),
        topic=topic,
        kind=_kind(record),
        reply_to=None if replied in ("", topic) else replied if is_supergroup else f"file-{replied}",
        mentions=mentions,
        link=f"https://t.me/c/{_SUPERGROUP_BASE - int(group)}/{message_id}"
        if is_supergroup and group[0] == "-"
        else "",
        from_bot=bool(record.get("via_bot") or record.get("inline_bot_buttons")),
    )
    return with_text(message, text)


def _member(peer: str) -> str:
    if peer.startswith("channel") and peer[7:].isdecimal():
        return str(_SUPERGROUP_BASE - int(peer[7:]))
    return peer.removeprefix("user")


def _kind(record: Record) -> Kind:
    if kind := _KINDS.get(records.name(record, "media_type")):
        return kind
    if "photo" in record or "file" in record:
        return Kind.PHOTO if "photo" in record else Kind.FILE
    return Kind.TEXT if record.get("text") else Kind.OTHER


def _words(text: object) -> tuple[str, tuple[Mention, ...]]:
    parts, mentions = [], []
    for piece in text if isinstance(text, list) else [text]:
        entity = piece if isinstance(piece, dict) else {"text": piece}
        part = records.text(entity, "text")
        match entity.get("type"):
            case "blockquote" | "strikethrough":
                continue
            case "code" if "\n" not in part and "`" not in part:
                part = f"`{part}`"
            case "code" | "pre":
                part = f"```{records.name(entity, 'language')}\n{part}\n```"
            case "text_link" if entity.get("href") != part:
                part = f"{part} ({records.text(entity, 'href')})"
            case "mention" | "mention_name":
                mentions.append(Mention(part, records.name(entity, "user_id")))
        parts.append(part)
    return "".join(parts), tuple(mentions)
