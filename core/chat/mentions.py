"""Takes the names that a message is put to out of its text, and leaves a handle that is part of what it says."""

import re
from collections.abc import Mapping

from core.chat.message import Message
from core.chat.text import language_of

CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.DOTALL)

# Stands where a name was, until it is known whether the sentence needs one there.
_MEMBER = "\ue000"
_A_MEMBER = {"zh": "某位群友", "en": "a member"}
_EVERYONE = {"all", "everyone", "here", "channel", "所有人", "全体成员", "全體成員"}
_RAW_QQ = re.compile(r"\[CQ:at,qq=(\w{1,20})[^\]]{0,80}\]")
# WeChat ends a name, which may hold spaces, with a space of its own.
_WECHAT = re.compile(r"@([^@\n\u2005]{1,32})\u2005")
_NAME = (
    r"@(?![A-Za-z0-9_]{1,32}[Bb]ot\b)([A-Za-z0-9_][\w.|^-]{0,31}|[^\s@,，:：。!！?？/`]{1,8})(?![^\s@,，:：。!！?？])"
)
# Groups have members put their flat and phone in their nickname.
_REST_OF_NICKNAME = r"(?: (?:\w{2,4} )?1[3-9]\d{9}(?= \S))?"
_NAME_FIRST = re.compile(rf"^(?i:hi|hey|hello|你好)?[\s{_MEMBER},，]{{0,20}}{_NAME}(?!\s*$){_REST_OF_NICKNAME}")
_NAME_LAST = re.compile(
    rf"(?:(?<=[.。!！?？,，~\n{_MEMBER}])|\b(?i:cc|ping|thanks|thx):?|谢谢)[ /]?{_NAME}(?: [A-Z][a-z]{{1,20}})?\s?$"
)
_NICK_FIRST = re.compile(rf"[\s{_MEMBER}]{{0,9}}([^\s:：,，]{{1,32}}) ?[:：,，](?!//)")
_ADDRESS = re.compile(
    rf"(?:^|(?<=[.。!！?？~\n]))[ \t]?(?:(?i:cc|ping):? ?)?(?:{_MEMBER}[ \t:：,，/]{{0,3}})+"
    rf"|[ \t,，]{{0,2}}(?:{_MEMBER}[ /]?){{1,9}}$"
)
_NEEDS_A_NAME = re.compile(rf"(?:[是找问给]|\b(?:ask|is|to|with|from|by|contact|message|dm)) ?{_MEMBER}$", re.I)
_MOST_NAMES = 20


def may_name(message: Message) -> bool:
    """False for most messages, for which the members' names need not be gathered."""
    text = message.text.replace(_MEMBER, "")
    return bool(message.mentions or "@" in text or "＠" in text or "[CQ:" in text or _NICK_FIRST.match(text))


def without_mentions(message: Message, members: Mapping[str, str]) -> tuple[str, tuple[str, ...]]:
    """Its text and its addressees. `members` are by folded name; a name stands in for one who is not among them."""
    addressees = [mention.member for mention in message.mentions if mention.member and not mention.text]

    def take(name: str, member: str = "") -> str:
        name = name.strip().lstrip("@").casefold()
        if name not in _EVERYONE:
            addressees.append(member or members.get(name, name))
        return _MEMBER

    def marked(prose: str) -> str:
        for mention in message.mentions:
            if mention.text and mention.text in prose and not mention.text.lower().endswith("bot"):
                prose = prose.replace(mention.text, take(mention.text, mention.member), 1)
        prose = _RAW_QQ.sub(lambda found: take(found[1], found[1]), prose.replace("＠", "@"))
        if "@" not in prose:
            return prose
        for name in sorted([*filter(None, members), *_EVERYONE], key=len, reverse=True):
            if f"@{name}" in prose.casefold():
                known = rf"(?<![A-Za-z0-9_])@{re.escape(name)}(?![A-Za-z0-9_]|[./]\w)"
                prose = re.sub(known, lambda found: take(found[0]), prose, flags=re.IGNORECASE)
        return _WECHAT.sub(lambda found: take(found[1]), prose).replace("\u2005", " ")

    parts = CODE.split(message.text.replace(_MEMBER, ""))
    text = "".join(part if n % 2 else marked(part) for n, part in enumerate(parts))
    for _ in range(_MOST_NAMES):
        found = _NAME_FIRST.match(text) or _NAME_LAST.search(text, max(0, len(text) - 80))
        nick = _NICK_FIRST.match(text)
        if not (found := found or (nick if nick and nick[1].casefold() in members else None)):
            break
        text = text[: found.start()] + take(found[1]) + text[found.end() :]
    if _MEMBER in text:
        stand_in = _A_MEMBER[language_of(text)]
        if _NEEDS_A_NAME.search(text := text.strip(), max(0, len(text) - 12)):
            text = text[:-1] + stand_in
        text = _ADDRESS.sub(" ", text).replace(_MEMBER, stand_in)
    return text.strip(), tuple(dict.fromkeys(addressees))
