"""Telegram Desktop's JSON export, of one chat or of a whole account."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from adapters.history import records
from adapters.history.causes import Cause, Unit
from adapters.history.content import PRIVATE_CHATS, SERVICE_MESSAGES, with_text
from adapters.history.documents import values_at
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.telegram_text import words
from adapters.history.telegram_topics import Topics
from adapters.history.timeline import Happening
from adapters.history.times import Times
from core.chat.events import Joined
from core.chat.message import Kind, Message

UNSUPPORTED = "unsupported messages"

_CHATS = ("chats.list.item", "left_chats.list.item")
_SUPERGROUPS = ("private_supergroup", "public_supergroup")
_GROUPS = ("private_group", *_SUPERGROUPS)
# The Bot API counts a supergroup's id down from here.
_SUPERGROUP_BASE = -(10**12)
# Exports before 2021 keep the kind of chat in an id's higher bits.
_OLD_ID_RANGE = 2**32
_MEDIA_TYPES = {
    "sticker": Kind.STICKER,
    "animation": Kind.STICKER,
    "voice_message": Kind.VOICE,
    "video_file": Kind.VIDEO,
    "video_message": Kind.VIDEO,
}
_MEDIA_KEYS = {"photo": Kind.PHOTO, "file": Kind.FILE, "location_information": Kind.LOCATION}
_IN_ALBUMS = (Kind.PHOTO, Kind.VIDEO)
_JOINING = ("join_group_by_link", "join_group_by_request")


@dataclass
class _Chat:
    fields: dict[str, object] = field(default_factory=dict)
    topics: Topics = field(default_factory=Topics)
    # The first message of its album, by the id of each later one.
    albums: dict[str, str] = field(default_factory=dict)
    last: Message | None = None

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

    def is_rest_of_album(self, message: Message) -> bool:
        """An export does not mark an album, but its pictures are sent in the same second."""
        last = self.last
        alike = last and last.kind in _IN_ALBUMS and (last.member, last.time) == (message.member, message.time)
        if last and alike and message.kind in _IN_ALBUMS and not message.text:
            self.albums[message.id] = last.id
            return True
        self.last = message
        return False


def read(source: Source, skipped: Counter[str]) -> Iterator[Happening]:
    groups = _groups(source, skipped)
    found = _paths("messages.item")
    times = Times(source, lambda: (str(records.field(each, "date")) for *_, each in values_at(source, found)))
    for number, (part, _, value) in enumerate(values_at(source, found, _CHATS), 1):
        if chat := groups.get(part):
            with source.at((Unit.MESSAGE, number)):
                record = records.as_record(value)
                if records.code(record, "type") == "unsupported":
                    skipped[UNSUPPORTED] += 1
                    continue
                event = _event(record, chat, times)
            skipped[SERVICE_MESSAGES] += not isinstance(event, Message)
            if event and not (isinstance(event, Message) and chat.is_rest_of_album(event)):
                yield event


def _groups(source: Source, skipped: Counter[str]) -> dict[int, _Chat]:
    chats: defaultdict[int, _Chat] = defaultdict(_Chat)
    numbers = itertools.count(1)
    for part, path, value in values_at(source, _paths("name", "type", "id", "messages.item"), _CHATS):
        if not path.endswith(".item"):
            chats[part].fields[path.rpartition(".")[2]] = value
        else:
            with source.at((Unit.MESSAGE, next(numbers))):
                chats[part].topics.see(records.as_record(value))
    kinds = {part: chat.kind for part, chat in chats.items() if chat.kind}
    groups = {part: chats[part] for part, kind in kinds.items() if kind in _GROUPS}
    if not kinds:
        raise source.error(Cause.UNKNOWN_JSON if chats else Cause.NO_CHATS)
    if not groups:
        raise source.error(Cause.CHANNEL if all("channel" in kind for kind in kinds.values()) else Cause.PRIVATE_CHAT)
    skipped[PRIVATE_CHATS] = len(kinds) - len(groups)
    return groups


def _paths(*keys: str) -> set[str]:
    return {*keys, *(f"{chat}.{key}" for chat in _CHATS for key in keys)}


def _event(record: Record, chat: _Chat, times: Times) -> Happening | None:
    number = records.required(record, "id")
    time = times.read(records.name(record, "date_unixtime", "date"))
    group = chat.group_id(is_old=isinstance(record.get("from_id", record.get("actor_id")), int))
    if records.code(record, "type") == "service":
        joined = records.code(record, "action") in _JOINING
        return Joined(group, time, _member(records.name(record, "actor_id"))) if joined else None
    replied = "" if record.get("reply_to_peer_id") else records.name(record, "reply_to_message_id")
    is_supergroup = chat.kind in _SUPERGROUPS
    topic = chat.topics.place(number, replied) if is_supergroup else ""
    # A basic group numbers its messages anew for each member, so the bot's ids are others.
    prefix = "" if is_supergroup else "file-"
    text, mentions = words(record)
    message = Message(
        group=group,
        group_name=records.name(chat.fields, "name"),
        id=prefix + number,
        time=time,
        sender=records.name(record, "from") or "Deleted account",
        sender_id=_member(records.name(record, "from_id")),
        topic=topic,
        kind=_kind(record, text),
        reply_to=None if replied in ("", topic) else chat.albums.get(prefix + replied, prefix + replied),
        mentions=mentions,
        link=_link(group, topic if topic in chat.topics.of_forum else "", number) if is_supergroup else "",
        from_bot=bool(record.get("via_bot") or record.get("inline_bot_buttons")),
    )
    return with_text(message, text)


def _link(group: str, topic: str, number: str) -> str:
    """A message from before the upgrade to a supergroup has a negative id, and no link."""
    if not (number.isdecimal() and group.startswith("-") and group[1:].isdecimal()):
        return ""
    return "/".join(filter(None, ("https://t.me/c", str(_SUPERGROUP_BASE - int(group)), topic, number)))


def _member(peer: str) -> str:
    if peer.startswith("channel") and peer[7:].isdecimal():
        return str(_SUPERGROUP_BASE - int(peer[7:]))
    return peer.removeprefix("user")


def _kind(record: Record, text: str) -> Kind:
    if kind := _MEDIA_TYPES.get(records.code(record, "media_type")):
        return kind
    otherwise = Kind.TEXT if text or record.get("text") else Kind.OTHER
    return next((kind for key, kind in _MEDIA_KEYS.items() if key in record), otherwise)
