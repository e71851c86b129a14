"""WhatsApp's own text export, from Android and from iOS."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from adapters.history.blocks import Line, blocks, in_context
from adapters.history.causes import Cause
from adapters.history.content import RECALLED_MESSAGES, SERVICE_MESSAGES, label_kind, with_text
from adapters.history.senders import Senders
from adapters.history.source import Source
from adapters.history.times import CLOCK, DATE, Times
from core.chat.message import MAX_TEXT_LENGTH, Kind, Mention, Message

# iOS puts this before whatever the app wrote, and not the member.
_APP_MARK = "\u200e"
_INVISIBLE = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202c\u2068\u2069"))
_HEADING = re.compile(
    rf"[\u200e\u200f]?(?P<bracket>\[)?(?P<date>{DATE}),?\s(?P<clock>{CLOCK})(?(bracket)\]|\s[-–—])\s"
    # A notice can hold a colon too, but only within quotation marks.
    r'(?:(?P<name>[^:："“「]{1,64}+)(?::\s|：|:$))?'
)
_NAMES_A_GROUP = re.compile(r"\bgroup\b|群", re.IGNORECASE)
_DELETED = re.compile(
    r"(?:This message was deleted|You deleted this message)[\w .~]{0,80}"
    r"|[这這此你][^\n]{0,6}(?:已[删刪]除|[删刪]除了[^\n]{0,4})。?"
)
_EDITED = re.compile(r"<(?:This message was edited|[这這此][^<>\n]{1,6}(?:编辑|編輯))>$")
_MEDIA = re.compile(
    r"<(?:Media omitted|[^<>\n]{0,4}(?:省略|忽略|略去)[^<>\n]{0,6})>"
    r"|<(?:attached|附件)[:：] ?(?P<attached>[^<>\n]{1,300}+)>"
    r"|^(?P<named>[^\n]{1,300}\.\w{2,5}) ?[(（](?:file attached|文件附件|附件檔案)[)）]"
    r"|^(?P<place>[Ll]ocation|位置)[:：] ?https://maps\.\S++$"
    r"|^POLL:\n(?s:.*)|^null$"
)
_OMITTED = re.compile(r"(\w{1,12}?)(?: card| note)?(?: omitted|已省略|已忽略|已略去)$")
_FILE_KINDS = {
    Kind.STICKER: re.compile(r"\.(?:webp|gif)$"),
    Kind.PHOTO: re.compile(r"\.(?:jpe?g|png|heic)$"),
    Kind.VIDEO: re.compile(r"\.(?:mp4|mov)$"),
    Kind.VOICE: re.compile(r"\.(?:opus|m4a)$"),
}
_MENTION = re.compile("@\u2068[^\u2068\u2069]{1,64}+\u2069")


def is_export(head: str) -> bool:
    """A member may paste WhatsApp's lines into another chat, so the file has to start with one."""
    lines = [line for line in in_context(head.split("\n")) if line.text]
    found = [_heading(line) for line in lines]
    return any(found[:4]) and any(each and each["name"] for each in found) and (bool(found[0]) or all(found[4:8]))


def read(source: Source, skipped: Counter[str]) -> Iterator[Message]:
    times = Times(source, lambda: (start["date"] for _, start, _ in blocks(source, _heading)))
    senders: Senders[None] = Senders()
    is_group = False
    for place, start, body in blocks(source, _heading):
        words = body.translate(_INVISIBLE).strip()
        if _DELETED.fullmatch(words):
            skipped[RECALLED_MESSAGES] += 1
            continue
        kind, text = _media(body, words)
        if not start["name"] or (kind is Kind.TEXT and body.startswith(_APP_MARK)):
            is_group = is_group or bool(_NAMES_A_GROUP.search(words))
            skipped[SERVICE_MESSAGES] += 1
            continue
        with source.at(place):
            time = times.read(f"{start['date']} {start['clock']}")
        sender = start["name"].translate(_INVISIBLE).removeprefix("~").strip()
        senders.add(None, sender)
        message = with_text(Message(group="", id="", time=time, sender=sender, kind=kind), text)
        yield replace(message, mentions=tuple(Mention(name.translate(_INVISIBLE)) for name in _MENTION.findall(body)))
    # The timeline takes every message before it gives one.
    if senders.chats and not (is_group or senders.are_a_group(None)):
        raise source.error(Cause.TOO_FEW_SENDERS)


def _heading(line: Line) -> re.Match[str] | None:
    return _HEADING.match(line.text)


def _media(body: str, words: str) -> tuple[Kind, str]:
    """The kind, and the member's own words."""
    if len(words) > MAX_TEXT_LENGTH:
        return Kind.TEXT, words
    words = _EDITED.sub("", words).strip()
    if found := _MEDIA.search(words):
        file = (found["attached"] or found["named"] or "").lower()
        kind = next((kind for kind, ending in _FILE_KINDS.items() if ending.search(file)), Kind.FILE)
        caption = f"{words[: found.start()]}{words[found.end() :]}"
        return kind if file else Kind.LOCATION if found["place"] else Kind.OTHER, caption
    caption, _, note = body.rpartition(_APP_MARK)
    if (omitted := _OMITTED.match(note)) and (named := label_kind(omitted[1].replace("document", "file"))):
        # What stands before a document's note is its name and size.
        return named, "" if named is Kind.FILE else caption.translate(_INVISIBLE)
    return Kind.TEXT, words
