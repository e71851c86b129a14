"""What its senders tell about a file: which chats are groups, and which messages are no member's."""

import re
from collections import Counter
from dataclasses import replace
from typing import Generic, TypeVar

from core.chat.commands import parse_command
from core.chat.message import Message

Chat = TypeVar("Chat")

NAMELESS = "群友"
SYSTEM_SENDERS = ("10000", "1000000", "系统消息")
_QQ_STEWARD = "2854196310"
_MORE_THAN_PRIVATE = 3
# How groupfaq's replies, hints and notices begin. A test holds this to bot/wording.
OWN_OPENING = re.compile(
    r"(?:@[^\n]{1,40}?\s)?(?:Asked before: “|之前有人问过：“"
    r"|This may help\. (?:Someone asked: “|From a notice of |From a shared FAQ)"
    r"|这条也许有帮助。(?:之前有人问过|[-0-9]{10} 的通知|共享问答库里)"
    r"|From a notice of [-0-9]{10}:\n|[-0-9]{10} 的通知里写着：\n"
    r"|From a shared FAQ, as of |共享问答库里 [-0-9]{10} 的记录"
    r"|The closest entries:\n|最接近的问答：\n|Most asked:\n|大家最常问：\n"
    r"|I keep this group's useful questions and answers|我会记下本群有用的问答)"
)


class Senders(Generic[Chat]):
    """Tells a group from a private chat, where the file does not say."""

    def __init__(self) -> None:
        self.chats: dict[Chat, set[str]] = {}

    def add(self, chat: Chat, sender: str) -> None:
        if len(seen := self.chats.setdefault(chat, set())) < _MORE_THAN_PRIVATE and sender:
            seen.add(sender)

    def are_a_group(self, chat: Chat) -> bool:
        return len(self.chats.get(chat, ())) >= _MORE_THAN_PRIVATE


class Bots:
    """Finds our own messages in an export, which marks no sender as a bot. It is shown every message first."""

    def __init__(self) -> None:
        self._ours: set[tuple[str, str]] = set()
        # For each sender, the messages that read like the bot's less the others. A member can paste a reply too.
        self._balance: Counter[tuple[str, str]] = Counter()
        self._after_command = False

    def see(self, message: Message) -> None:
        sender = message.group, message.member
        if is_ours := bool(OWN_OPENING.match(message.text)):
            self._ours.add(sender)
        self._balance[sender] += 1 if is_ours or self._after_command else -1
        self._after_command = parse_command(message.text) is not None

    def marked(self, message: Message) -> Message:
        sender = message.group, message.member
        is_ours = sender in self._ours and (self._balance[sender] > 0 or OWN_OPENING.match(message.text))
        return replace(message, from_bot=True) if is_ours or message.sender_id == _QQ_STEWARD else message
