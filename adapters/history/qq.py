"""QQ's own text export, of one chat or of several."""

import re
from collections import Counter
from collections.abc import Iterator

from adapters.history.blocks import Line, blocks
from adapters.history.causes import Cause
from adapters.history.content import PRIVATE_CHATS, SERVICE_MESSAGES, with_text
from adapters.history.senders import NAMELESS, SYSTEM_SENDERS, Senders
from adapters.history.source import Source
from adapters.history.times import CLOCK, DATE, Times
from core.chat.message import Message

CHAT_HEADING = re.compile(r"^消息(分组|对象)[:：](.*)$", re.MULTILINE)
_SENDER_LINE = re.compile(rf"(?P<time>{DATE} {CLOCK})(?: ++(?P<sender>.{{0,200}}))?")
_SENDER = re.compile(r"(?:【[^】]*+】)?(.*?)(?:\(([0-9]++)\)|<([^<>]++)>)?")
_RULE = re.compile("={20,}")
# QQ's own folders of groups. A folder of friends can have any name, even one with 群 in it.
_GROUP_FOLDERS = re.compile(
    "(?:我的|我加入的|我创建的|我管理的|已退出的|置顶|未命名的?)?(?:QQ)?(?:群聊?|群列表|多人聊天|讨论组)"
)


def read(source: Source, skipped: Counter[str]) -> Iterator[Message]:
    senders: Senders[tuple[str, str]] = Senders()
    for chat, message in _messages(source, Counter()):
        senders.add(chat, message.sender_id)
    groups = {chat for chat in senders.chats if _GROUP_FOLDERS.fullmatch(chat[0]) or senders.are_a_group(chat)}
    if senders.chats and not groups:
        raise source.error(Cause.PRIVATE_CHAT)
    skipped[PRIVATE_CHATS] = len(senders.chats) - len(groups)
    yield from (message for chat, message in _messages(source, skipped) if chat in groups)


def _messages(source: Source, skipped: Counter[str]) -> Iterator[tuple[tuple[str, str], Message]]:
    """Each with its chat's folder and name."""
    times = Times(source, lambda: (line for _, line in source.lines() if _SENDER_LINE.match(line)))
    heading = {"分组": "", "对象": ""}
    for place, start, body in blocks(source, _heading):
        if start.re is _RULE:
            heading |= {kind: name.strip() for kind, name in CHAT_HEADING.findall(body)}
            continue
        sender = _SENDER.fullmatch(start["sender"] or "")
        assert sender
        member, name = sender[2] or sender[3] or "", heading["对象"]
        if member in SYSTEM_SENDERS:
            skipped[SERVICE_MESSAGES] += 1
            continue
        with source.at(place):
            time = times.read(start["time"])
        nickname = sender[1].strip() or NAMELESS
        message = Message(group=name, group_name=name, id="", time=time, sender=nickname, sender_id=member)
        yield (heading["分组"], name), with_text(message, body)


def _heading(line: Line) -> re.Match[str] | None:
    if (rule := _RULE.fullmatch(line.text)) and (CHAT_HEADING.match(line.after) or not line.after):
        return rule
    start = _SENDER_LINE.fullmatch(line.text)
    # A log that a member pasted has times too, but neither a blank line before each nor a QQ number.
    return start if start and (not line.before or line.text.endswith((")", ">"))) else None
