"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from adapters.history import records
from adapters.history.content import PRIVATE_CHAT, PRIVATE_CHATS, SERVICE_MESSAGES, with_text
from adapters.history.documents import values_at
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.timeline import Happening
from adapters.history.times import Times
from core.chat.events import Joined
from core.chat.message import Kind, Mention, Message

_CHATS = ("chats.list.item", "left_chats.list.item")
_SUPERGROUPS = ("private_supergroup", "public_supergroup")
_GROUPS = ("private_group", *_SUPERGROUPS)
# The Bot API counts a supergroup's id down from here.
_SUPERGROUP_BASE = -(10**12)
# Exports before 2021 keep the kind of chat in an id's higher bits.
_OLD_ID_RANGE = 2**32
_KINDS = {"sticker": Kind.STICKER, "animation": Kind.STICKER, "voice_message": Kind.VOICE, "video_file": Kind.VIDEO}
_JOINING = ("join_group_by_link", "join_group_by_request")


@dataclass
class _Chat:
    fields: dict[str, object] = field(default_factory=dict)
    # By message id. A post in a topic "replies" to the message that made the topic.
    topics: dict[str, str] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return records.code(self.fields, "type")

    def group_id(self, is_old: bool) -> str:
        """As the live bot knows it."""
        number = records.required(self.fields, "id")
        if not number.isdecimal():
            return number
        bare = int(number) % _OLD_ID_RANGE if is_old else int(number)
        return str(_SUPERGROUP_BASE - bare if self.kind in _SUPERGROUPS else -bare)


def read(source: Source, skipped: Counter[str]) -> Iterator[Happening]:
    chats: defaultdict[int, _Chat] = defaultdict(_Chat)
    for part, path, value in values_at(source, _paths("name", "type", "id"), _CHATS):
        chats[part].fields[path.rpartition(".")[2]] = value
    with source.at("its list of chats"):
        groups = {part: chat for part, chat in chats.items() if chat.kind in _GROUPS}
    if not groups:
        raise source.error(f"{PRIVATE_CHAT}; nor is a channel" if chats else "it holds no chats")
    skipped[PRIVATE_CHATS] = len(chats) - len(groups)
    times = Times()
    for number, (part, _, value) in enumerate(values_at(source, _paths("messages.item"), _CHATS), 1):
        if part in groups:
            with source.at(f"message {number}"):
                event = _event(records.as_record(value), groups[part], times)
            skipped[SERVICE_MESSAGES] += not isinstance(event, Message)
            if event:
                yield event


def _paths(*keys: str) -> set[str]:
    return {*keys, *(f"{chat}.{key}" for chat in _CHATS for key in keys)}


def _event(record: Record, chat: _Chat, times: Times) -> Happening | None:
    message_id = records.required(record, "id")
    time = times.read(records.name(record, "date_unixtime", "date"))
    group = chat.group_id(is_old=isinstance(record.get("from_id", record.get("actor_id")), int))
    if records.code(record, "type") == "service":
        if record.get("action") == "topic_created":
            chat.topics[message_id] = message_id
        return (
            Joined(group, time, _member(records.name(record, "actor_id"))) if record.get("action") in _JOINING else None
        )
    replied = "" if record.get("reply_to_peer_id") else records.name(record, "reply_to_message_id")
    if topic := chat.topics.get(replied, ""):
        chat.topics[message_id] = topic
    text, mentions = _words(record.get("text"))
    is_supergroup = chat.kind in _SUPERGROUPS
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
