"""A OneBot message, which is a list of segments or a string with CQ codes, as words."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from adapters.sending import media_of
from core.chat.message import Kind, Media, Mention

Segment = tuple[str, Mapping[str, Any]]

_CQ_CODE = re.compile(r"\[CQ:([\w.-]+)((?:,[^\[\]]*)?)\]")
_ESCAPES = {"&#91;": "[", "&#93;": "]", "&#44;": ",", "&amp;": "&"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_KINDS = {
    "image": Kind.PHOTO,
    "record": Kind.VOICE,
    "video": Kind.VIDEO,
    "file": Kind.FILE,
    "location": Kind.LOCATION,
    "face": Kind.STICKER,
    "mface": Kind.STICKER,
}
_MEDIA = (Kind.PHOTO, Kind.FILE, Kind.LOCATION)


@dataclass
class Words:
    text: str = ""
    kind: Kind = Kind.TEXT
    reply_to: str | None = None
    mentions: list[Mention] = field(default_factory=list)
    to_bot: bool = False
    media: list[Media] = field(default_factory=list)


def read_words(message: str | Sequence[Mapping[str, Any]], me: str) -> Words:
    words, parts = Words(), []
    segments = (
        _cq_segments(message) if isinstance(message, str) else ((s["type"], s.get("data") or {}) for s in message)
    )
    for kind, data in map(_as_meant, segments):
        if kind == "text":
            parts.append(str(data["text"]))
        elif kind == "reply":
            words.reply_to = str(data["id"])
        elif kind == "at" and str(data["qq"]) == me:
            words.to_bot = True
        elif kind == "at" and data["qq"] != "all":
            # Left out of the text: a reply starts with one, and a command may follow it.
            words.mentions.append(Mention("", str(data["qq"])))
        elif (content := _KINDS.get(kind, Kind.OTHER)) in _MEDIA:
            words.media.append(media_of("onebot", content, str(data.get("url", "")) if kind == "image" else ""))
            words.kind = words.media[0].kind
            if content is Kind.LOCATION:
                parts.append(f"{data.get('title', '')}\n{data.get('content', '')}")
        elif kind != "at" and words.kind is Kind.TEXT:
            words.kind = content
    words.text = "".join(parts).replace("\r\n", "\n").replace("\r", "\n").strip()
    if words.text and words.kind is Kind.STICKER:
        words.kind = Kind.TEXT
    return words


def _as_meant(segment: Segment) -> Segment:
    """Today's QQ sends a sticker as a picture, and a place as a card."""
    kind, data = segment
    if kind == "image" and (str(data.get("sub_type", data.get("subType"))) == "1" or "emoji_id" in data):
        return "mface", data
    if kind == "json":
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            place = json.loads(data["data"])["meta"]["Location.Search"]
            return "location", {"title": place["name"], "content": place["address"]}
    return segment


def _cq_segments(message: str) -> Iterator[Segment]:
    done = 0
    for code in _CQ_CODE.finditer(message):
        yield "text", {"text": _unescaped(message[done : code.start()])}
        pairs = (parameter.partition("=") for parameter in code[2].split(",")[1:])
        yield code[1], {key: _unescaped(value) for key, _, value in pairs}
        done = code.end()
    yield "text", {"text": _unescaped(message[done:])}


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], text)
