"""A member's message as the window sees it: read, and with the names it is put to set apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.chat.message import Message
from core.recognizer import Reading

_LEADING_NAME = re.compile(r"\s*([^\s:：,，]{1,32})\s*[:：,，](?!//)\s*")
_AT_NAME = re.compile(
    r"(?<![A-Za-z0-9_.`/+-])@(?:[^@\n\u2005]{1,32}\u2005|[^\s@,，:：。!！?？/`]{1,32}(?![^\s@,，:：。!！?？]))"
)
_EVERYONE = {"all", "everyone", "here", "channel", "所有人", "全体成员", "全體成員"}
CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Turn:
    message: Message
    reading: Reading
    # Without "nick:" and "@name".
    text: str
    # The members it names; a name stands in for a member who has not spoken lately.
    addressees: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.message.id

    @property
    def member(self) -> str:
        return self.message.member


def make_turn(message: Message, reading: Reading, before: Sequence[Turn]) -> Turn:
    """`before` are the latest turns, whose senders' names can be told from ordinary words."""
    members = {turn.message.sender.casefold(): turn.member for turn in before}
    addressees = [mention.member for mention in message.mentions if mention.member and not mention.text]

    def set_apart(name: str, member: str = "") -> str:
        name = name.strip().lstrip("@").casefold()
        if name not in _EVERYONE:
            addressees.append(member or members.get(name, name))
        return ""

    def without_mentions(prose: str) -> str:
        for mention in message.mentions:
            if mention.text and mention.text in prose:
                prose = prose.replace(mention.text, set_apart(mention.text, mention.member), 1)
        if "@" not in prose:
            return prose
        for name in sorted(filter(None, members), key=len, reverse=True):
            if f"@{name}" in prose.casefold():
                known = rf"(?<![A-Za-z0-9_.])@{re.escape(name)}(?![A-Za-z0-9_/])"
                prose = re.sub(known, lambda found: set_apart(found[0]), prose, flags=re.IGNORECASE)
        return _AT_NAME.sub(lambda found: set_apart(found[0]), prose)

    text = "".join(part if n % 2 else without_mentions(part) for n, part in enumerate(CODE.split(message.text)))
    while (leading := _LEADING_NAME.match(text)) and leading[1].casefold() in members:
        set_apart(leading[1])
        text = text[leading.end() :]
    if text != message.text:
        text = text.replace("\u2005", " ").lstrip(" :：,，")
    return Turn(message, reading, text.strip(), tuple(dict.fromkeys(addressees)))
