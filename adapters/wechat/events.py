"""The puppet's messages and room changes as the bot's events."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from wechaty_grpc.wechaty.puppet import MessagePayloadResponse

from adapters.base import BotAdded, BotRemoved, Event
from adapters.sending import media_of
from adapters.wechat.rooms import Rooms
from adapters.wechat.xml import Xml
from adapters.wechat_quotes import split_quote
from core.chat.events import Banned, Joined, Pinned, Recalled
from core.chat.message import Kind, Mention, Message

# The wire carries the TypeScript numbers; the Python package's enum has others.
_UNKNOWN, _TEXT, _RECALLED, _NOTICE = 0, 7, 13, 18
_KINDS = {1: Kind.FILE, 2: Kind.VOICE, 5: Kind.STICKER, 6: Kind.PHOTO, 8: Kind.LOCATION, 15: Kind.VIDEO}
_MEDIA = (Kind.PHOTO, Kind.FILE, Kind.LOCATION)
_BARE_ID = re.compile(r"[A-Za-z0-9_-]+")
_MILLISECONDS_FROM = 10**11
# For "@所有人", some puppets list every member.
_MAX_MENTIONS = 20
_UNKNOWN_SENDER = "群友"


def time_of(timestamp: float) -> datetime:
    """Some puppets count seconds, and some milliseconds."""
    if not timestamp:
        return datetime.now(UTC)
    return datetime.fromtimestamp(timestamp / 1000 if timestamp >= _MILLISECONDS_FROM else timestamp, UTC)


async def read_message(payload: MessagePayloadResponse, me: str, rooms: Rooms) -> list[Event]:
    room_id, sender, time = payload.room_id, payload.from_id, time_of(payload.timestamp)
    if not room_id:
        return []
    # A member can type anything, so a text message is never taken for a recall or an announcement.
    xml = Xml("" if payload.type == _TEXT else payload.text)
    if recalled := xml.recalled_id() or (
        payload.type == _RECALLED and _BARE_ID.fullmatch(payload.text) and payload.text
    ):
        return [Recalled(room_id, time, recalled)]
    if xml.announcement():
        return [await _announcement(xml, room_id, xml.announcer() or sender, time, rooms)]
    # puppet-xp gives a quoting reply no type.
    quote, text = split_quote(payload.text)
    if sender in ("", me) or (not quote and payload.type in (_UNKNOWN, _RECALLED, _NOTICE)):
        return []
    kind = Kind.TEXT if quote or payload.type == _TEXT else _KINDS.get(payload.type, Kind.OTHER)
    text = text if kind is Kind.TEXT else ""
    mentions, to_bot = [], False
    if "@" in text or quote:
        for name in await rooms.names(room_id, me):
            text, times_named = _mention_of(name).subn("", text)
            to_bot |= times_named > 0
            # The quoted message is stored without this mention too.
            quote = quote and replace(quote, text=_mention_of(name).sub("", quote.text))
        for member in payload.mention_ids if len(payload.mention_ids) <= _MAX_MENTIONS else ():
            names = await rooms.names(room_id, member)
            mentions += [Mention(f"@{name}", member) for name in names if _mention_of(name).search(text)][:1]
    room = await rooms.room(room_id)
    message = Message(
        group=room_id,
        group_name=room.name,
        id=payload.id,
        time=time,
        sender=next(iter(await rooms.names(room_id, sender)), _UNKNOWN_SENDER),
        sender_id=sender,
        kind=kind,
        media=(media_of("wechat", kind, payload.id),) if kind in _MEDIA else (),
        text=text.strip(),
        quote=quote,
        mentions=tuple(mentions),
        from_admin=sender in room.admins,
        to_bot=to_bot,
    )
    return [message]


async def _announcement(xml: Xml, room_id: str, sender: str, time: datetime, rooms: Rooms) -> Pinned:
    """It can come both as a card from its author and as WeChat's own notice, so its id rests on its words.

    Only admins can post one, but a card is whatever its sender's client makes it.
    """
    room, text = await rooms.room(room_id), xml.announcement()
    by_admin = xml.is_from_wechat or sender in room.admins
    message = Message(
        group=room_id,
        group_name=room.name,
        id=f"notice-{time:%Y%m%d}-{zlib.crc32(text.encode()):08x}",
        time=time,
        sender=next(iter(await rooms.names(room_id, sender)), _UNKNOWN_SENDER),
        sender_id=sender,
        text=text,
        from_admin=by_admin,
    )
    return Pinned(room_id, time, message, by_admin)


def read_join(payload: Mapping[str, Any], me: str) -> list[Event]:
    room_id, time = payload["roomId"], time_of(payload.get("timestamp", 0))
    return [BotAdded(room_id, "") if one == me else Joined(room_id, time, one) for one in payload["inviteeIdList"]]


def read_leave(payload: Mapping[str, Any], me: str) -> list[Event]:
    """Leaving of one's own accord withdraws nothing."""
    room_id, gone, remover = payload["roomId"], payload["removeeIdList"], payload.get("removerId")
    if me in gone:
        return [BotRemoved(room_id)]
    return [Banned(room_id, time_of(payload.get("timestamp", 0)), one) for one in gone if remover and one != remover]


def _mention_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"@{re.escape(name)}(?:[\u2005 ]|$)", re.MULTILINE)
