"""OneBot's group messages and notices as the bot's events."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from adapters.base import BotAdded, BotRemoved, Event
from adapters.onebot.segments import read_words
from core.chat.events import Banned, Joined, Recalled
from core.chat.message import Message

ADMIN_ROLES = ("owner", "admin")


def read_event(event: Mapping[str, Any], group_name: str) -> Event | None:
    group, me, member = str(event["group_id"]), str(event["self_id"]), str(event.get("user_id", ""))
    time = datetime.fromtimestamp(event["time"], UTC)
    match event["post_type"], event.get("message_type") or event.get("notice_type"), event.get("sub_type"):
        case "message", "group", sub_type if sub_type != "notice" and member != me:
            return _message(event, group_name, time)
        case "notice", "group_recall", _:
            return Recalled(group, time, str(event["message_id"]))
        case "notice", "group_increase", _:
            return BotAdded(group, group_name) if member == me else Joined(group, time, member)
        case "notice", "group_decrease", sub_type if sub_type == "kick_me" or member == me:
            return BotRemoved(group)
        case "notice", "group_decrease", "kick":
            return Banned(group, time, member)
    return None


def _message(event: Mapping[str, Any], group_name: str, time: datetime) -> Message:
    words, sender = read_words(event["message"], str(event["self_id"])), event.get("sender") or {}
    member, name = str(event["user_id"]), sender.get("card") or sender.get("nickname") or "群友"
    # The spec gives `sender` no meaning for an anonymous message.
    if anonymous := event.get("anonymous"):
        member, name, sender = f"anonymous-{anonymous['id']}", anonymous["name"], {}
    return Message(
        group=str(event["group_id"]),
        group_name=group_name,
        id=str(event["message_id"]),
        time=time,
        sender=str(name),
        sender_id=member,
        kind=words.kind,
        text=words.text,
        reply_to=words.reply_to,
        mentions=tuple(words.mentions),
        from_admin=sender.get("role") in ADMIN_ROLES,
        to_bot=words.to_bot,
    )
