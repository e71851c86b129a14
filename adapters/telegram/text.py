"""Between Telegram's entities and the core's plain text. Entity offsets count UTF-16 units."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from telegram import MessageEntity
from telegram.constants import MessageEntityType as Type
from telegram.constants import MessageLimit

from adapters.outgoing import cut, unpinged, utf16_length
from core.chat.mentions import CODE
from core.chat.message import Mention

# Struck-out words are taken back, and quoted ones are someone else's. An expandable quote folds the sender's own.
_LEFT_OUT = {Type.BLOCKQUOTE, Type.STRIKETHROUGH}
_MEANINGFUL = {Type.CODE, Type.PRE, Type.TEXT_LINK, Type.URL, Type.MENTION, Type.TEXT_MENTION, *_LEFT_OUT}
_FENCE_LANGUAGE = re.compile(r"([\w+#-]{0,20})\n", re.ASCII)
# Telegram would read the scope of `@types/node` as a mention, except in code.
_LINK_OR_PACKAGE = re.compile(r"https?://[!-~]+|((?<![A-Za-z0-9_])@[a-z0-9-]{1,64}/[a-z][!-~]*)")


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    mentions: tuple[Mention, ...]
    to_bot: bool


def read_entities(text: str, entities: Sequence[MessageEntity], bot_username: str) -> Words:
    own_name = re.compile(rf"(?<![A-Za-z0-9_])@{re.escape(bot_username)}(?![A-Za-z0-9_])", re.IGNORECASE)
    parts: list[str] = []
    mentions: list[Mention] = []
    to_bot = False
    for part, entity in _spans(text, entities):
        if entity is None or (entity.type == Type.MENTION and own_name.fullmatch(part)):
            part, times_named = own_name.subn("", part)
            to_bot |= times_named > 0
        elif entity.type in _LEFT_OUT:
            continue
        elif entity.type == Type.PRE or (entity.type == Type.CODE and ("\n" in part or "`" in part)):
            part = f"```{entity.language or ''}\n{part}\n```"
        elif entity.type == Type.CODE:
            part = f"`{part}`"
        elif entity.type == Type.TEXT_LINK and entity.url != part:
            part = f"{part} ({entity.url})"
        elif entity.type in (Type.MENTION, Type.TEXT_MENTION):
            mentions.append(Mention(part, str(entity.user.id) if entity.user else ""))
        parts.append(part)
    words = "".join(parts).strip()
    return Words(words.lstrip(" :：,，") if to_bot else words, tuple(mentions), to_bot)


def _spans(text: str, entities: Sequence[MessageEntity]) -> Iterator[tuple[str, MessageEntity | None]]:
    """The text in order, each piece with the outermost entity that matters to its meaning."""
    units = text.encode("utf-16-le")
    done = 0
    for entity in sorted(entities, key=lambda entity: (entity.offset, -entity.length, entity.type not in _LEFT_OUT)):
        start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
        if entity.type in _MEANINGFUL and start >= done:
            yield units[done:start].decode("utf-16-le"), None
            yield units[start:end].decode("utf-16-le"), entity
            done = end
    yield units[done:].decode("utf-16-le"), None


def write_entities(text: str) -> tuple[str, list[MessageEntity]]:
    """Only code is marked, so no other character of a member's text is ever read as markup."""
    parts: list[str] = []
    entities: list[MessageEntity] = []
    offset = 0
    for part, kind, language in _pieces(text):
        room = MessageLimit.MAX_TEXT_LENGTH - 1 - offset
        if kind and part.strip() and room > 0 and len(entities) < MessageLimit.MESSAGE_ENTITIES:
            length = utf16_length(part.encode("utf-16-le", "replace")[: 2 * room].decode("utf-16-le", "ignore"))
            entities.append(MessageEntity(kind, offset, length, language=language))
        elif kind:
            part = part.replace("@", "＠")
        parts.append(part)
        offset += utf16_length(part)
    return cut("".join(parts), MessageLimit.MAX_TEXT_LENGTH), entities


def _pieces(text: str) -> Iterator[tuple[str, Type | None, str | None]]:
    for n, part in enumerate(CODE.split(text)):
        if n % 2 == 0:
            yield from _prose_pieces(unpinged(part))
        elif not part.startswith("```"):
            yield part[1:-1], Type.CODE, None
        elif language := _FENCE_LANGUAGE.match(part, 3):
            yield part[language.end() : -3].removesuffix("\n"), Type.PRE, language[1] or None
        else:
            yield part[3:-3], Type.PRE, None


def _prose_pieces(prose: str) -> Iterator[tuple[str, Type | None, None]]:
    done = 0
    for found in _LINK_OR_PACKAGE.finditer(prose):
        if found[1]:
            yield prose[done : found.start()], None, None
            yield found[1], Type.CODE, None
            done = found.end()
    yield prose[done:], None, None
