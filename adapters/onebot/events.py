"""OneBot's group messages and notices as the bot's events."""

import html
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from adapters.base import BotAdded, BotRemoved, Event
from adapters.onebot.groups import ADMIN_ROLES, Groups
from adapters.onebot.segments import read_words
from core.chat.events import Banned, Joined, Pinned, Recalled, ThumbedDown, ThumbedUp
from core.chat.message import Message

Raw = Mapping[str, Any]

# QQ's own faces 赞, 点赞 and 踩, then the emoji by code point.
_THUMBS: dict[str, type[ThumbedDown | ThumbedUp]] = {
    "76": ThumbedUp,
    "201": ThumbedUp,
    "77": ThumbedDown,
    str(ord("👍")): ThumbedUp,
    str(ord("👎")): ThumbedDown,
}
_UNKNOWN_SENDER = "群友"


async def read_event(event: Raw, groups: Groups) -> list[Event]:
    group, me, member = str(event["group_id"]), groups.me, str(event.get("user_id", ""))
    time = datetime.fromtimestamp(event["time"], UTC)
    match event["post_type"], event.get("message_type") or event.get("notice_type"), event.get("sub_type"):
        case "message", "group", _:
            return list(await read_message(event, group, groups))
        case "notice", "group_recall", _:
            return [Recalled(group, time, str(event["message_id"]))]
        case "notice", "group_increase", _:
            return [BotAdded(group, await groups.name(group)) if member == me else Joined(group, time, member)]
        case "notice", "group_decrease", sub_type if sub_type in ("kick_me", "disband") or member == me:
            return [BotRemoved(group)]
        case "notice", "group_decrease", "kick":
            return [Banned(group, time, member)]
        case "notice", "group_msg_emoji_like", _ if event.get("is_add") is not False:
            faces = [like["emoji_id"] for like in event["likes"] if like.get("count") != 0]
            return await _thumbs(event, time, member, faces, groups)
        case "notice", "reaction", "add":
            return await _thumbs(event, time, str(event["operator_id"]), [event["code"]], groups)
        case "notice", "essence", "add" if stored := await groups.message(group, event["message_id"]):
            # QQ lets only admins mark a message, or post an announcement.
            return [Pinned(group, time, one, by_admin=True) for one in await read_message(stored, group, groups)]
    return []


async def read_message(raw: Raw, group: str, groups: Groups) -> list[Message]:
    """As it is pushed, or as the history holds it, which is with fewer fields."""
    sender = raw.get("sender") or {}
    member = str(raw.get("user_id") or sender["user_id"])
    if member == groups.me or raw.get("sub_type") == "notice":
        return []
    words, name = read_words(raw["message"], groups.me), sender.get("card") or sender.get("nickname")
    # The spec gives `sender` no meaning for an anonymous message.
    if anonymous := raw.get("anonymous"):
        member, name, sender = f"anonymous-{anonymous['id']}", anonymous["name"], {}
    known = await groups.member(group, member)
    message = Message(
        group=group,
        group_name=await groups.name(group),
        id=str(raw["message_id"]),
        time=datetime.fromtimestamp(raw["time"], UTC),
        sender=str(name or _UNKNOWN_SENDER),
        sender_id=member,
        kind=words.kind,
        media=tuple(words.media),
        text=words.text,
        reply_to=words.reply_to,
        mentions=tuple(words.mentions),
        from_bot=known.is_robot,
        from_admin=(sender.get("role") or known.role) in ADMIN_ROLES and not known.is_robot,
        to_bot=words.to_bot,
    )
    return [message]


async def read_announcement(raw: Raw, group: str, groups: Groups) -> Pinned:
    member, time = str(raw["sender_id"]), datetime.fromtimestamp(raw["publish_time"], UTC)
    message = Message(
        group=group,
        group_name=await groups.name(group),
        id=f"notice-{raw['publish_time']}-{raw.get('notice_id', '')}",
        time=time,
        sender=(await groups.member(group, member)).name or _UNKNOWN_SENDER,
        sender_id=member,
        text=html.unescape(raw["message"]["text"]).replace("\xa0", " ").strip(),
        from_admin=True,
    )
    return Pinned(group, time, message, by_admin=True)


async def _thumbs(event: Raw, time: datetime, member: str, faces: list[object], groups: Groups) -> list[Event]:
    """Some programs do not say who reacted."""
    group, kinds = str(event["group_id"]), [_THUMBS[str(face)] for face in faces if str(face) in _THUMBS]
    if not kinds or not member.isdecimal() or member in ("0", groups.me):
        return []
    known = await groups.member(group, member)
    is_admin = known.role in ADMIN_ROLES
    return [kind(group, time, str(event["message_id"]), member, is_admin) for kind in kinds if not known.is_robot]
