"""A member's message as the window sees it, with the names it is put to set apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.chat.mentions import may_name, without_mentions
from core.chat.message import Kind, Message, placeholder_kind
from core.chat.text import language_of

_CHINESE = {Kind.PHOTO: "图片", Kind.FILE: "文件", Kind.LOCATION: "位置", Kind.VIDEO: "视频"}
ANSWERING_MEDIA = tuple(_CHINESE)


@dataclass(frozen=True, slots=True)
class Turn:
    message: Message = field(hash=False)
    # Without "nick:" and "@name"; empty for a bare picture or sticker.
    text: str
    # The members it names; a name stands in for a member who has not spoken lately.
    addressees: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.message.id

    @property
    def member(self) -> str:
        return self.message.member


def make_turn(message: Message, before: Sequence[Turn]) -> Turn:
    """`before` are the latest turns, whose senders' names can be told from ordinary words."""
    if kind := placeholder_kind(message.text):
        return Turn(replace(message, kind=kind), "")
    members = {turn.message.sender.casefold(): turn.member for turn in before} if may_name(message) else {}
    return Turn(message, *without_mentions(message, members))


def placeholder(message: Message) -> str:
    """What stands in a text for the message's picture, file or place."""
    if message.kind not in ANSWERING_MEDIA:
        return ""
    if placeholder_kind(message.text):
        return message.text.strip()
    is_chinese = language_of(f"{message.text} {message.group_name} {message.sender}") == "zh"
    return f"[{_CHINESE[message.kind] if is_chinese else message.kind}]"
