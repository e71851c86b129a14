"""QQ's text export, of one chat or of several."""

import re
from collections import Counter
from collections.abc import Iterator

from adapters.history.blocks import blocks
from adapters.history.content import PRIVATE_CHAT, PRIVATE_CHATS, SERVICE_MESSAGES, with_text
from adapters.history.source import Source
from adapters.history.times import CLOCK, DATE, YEAR_LAST_DATE, Times
from core.chat.message import Message

CHAT_HEADING = re.compile(r"^消息(分组|对象)[:：](.*)$", re.MULTILINE)
_SENDER_LINE = re.compile(rf"((?:{DATE}|{YEAR_LAST_DATE}) {CLOCK})(?: +(.*))?")
_SENDER = re.compile(r"(?:【[^】]*】)?(.*?)(?:\(([0-9]+)\)|<([^<>]+)>)?")
_RULE = re.compile("={20,}")
# QQ's own folders of groups. A folder of friends can have any name, even one with 群 in it.
_GROUP_FOLDERS = re.compile(
    "(?:我的|我加入的|我创建的|我管理的|已退出的|置顶|未命名的?)?(?:QQ)?(?:群聊?|群列表|多人聊天|讨论组)"
)
_SYSTEM_SENDERS = ("10000", "1000000")
_MORE_THAN_PRIVATE = 3


def read(source: Source, skipped: Counter[str]) -> Iterator[Message]:
    senders: dict[tuple[str, str], set[str]] = {}
    for chat, message in _messages(source, Counter()):
        if len(seen := senders.setdefault(chat, set())) < _MORE_THAN_PRIVATE and message.sender_id:
            seen.add(message.sender_id)
    groups = {c for c, seen in senders.items() if _GROUP_FOLDERS.fullmatch(c[0]) or len(seen) >= _MORE_THAN_PRIVATE}
    if senders and not groups:
        raise source.error(PRIVATE_CHAT)
    skipped[PRIVATE_CHATS] = len(senders) - len(groups)
    yield from (message for chat, message in _messages(source, skipped) if chat in groups)


def _messages(source: Source, skipped: Counter[str]) -> Iterator[tuple[tuple[str, str], Message]]:
    """Each with its chat's folder and name."""
    times = Times(lambda: (line for _, line in source.lines() if _SENDER_LINE.match(line)))
    heading = {"分组": "", "对象": source.stem}
    for place, start, body in blocks(source, _starts_block):
        if start.re is _RULE:
            heading |= {kind: name.strip() for kind, name in CHAT_HEADING.findall(body)}
            continue
        sender = _SENDER.fullmatch(start[2] or "")
        assert sender
        member, name = sender[2] or sender[3] or "", heading["对象"]
        if member in _SYSTEM_SENDERS:
            skipped[SERVICE_MESSAGES] += 1
            continue
        with source.at(place):
            time = times.read(start[1])
        nickname = sender[1].strip() or "群友"
        message = Message(group=name, group_name=name, id="", time=time, sender=nickname, sender_id=member)
        yield (heading["分组"], name), with_text(message, body)


def _starts_block(line: str, following: str, after_blank: bool) -> re.Match[str] | None:
    if (rule := _RULE.fullmatch(line)) and (CHAT_HEADING.match(following) or not following):
        return rule
    start = _SENDER_LINE.fullmatch(line)
    # A log that a member pasted has times too, but neither a blank line before each nor a QQ number.
    return start if start and (after_blank or line.endswith((")", ">"))) else None
