"""Tells a file's layout from its content."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from adapters.history import chatlab, faq, log, pasted, qq, records, tables, telegram, wechat
from adapters.history.source import Source
from adapters.history.timeline import Happening, timeline
from core.chat.events import Imported

_TELEGRAM_KEYS = re.compile(r'"(?:messages|personal_information|chats|left_chats|about)"\s*:')
_CHATLAB_KEYS = re.compile(r'"(?:chatlab|meta)"\s*:\s*\{')
# Such as a code fence. Its first line is then named as the fault.
_JSON_BELOW_A_HEADING = re.compile(r'(?:(?:```|#|//)[^\n]*\s+){1,3}\{\s*"')
_UNKNOWN = (
    "this is no layout that groupfaq knows. It reads Telegram and ChatLab JSON, QQ text, chat pasted from WeChat, "
    "a table with time, sender and content columns, and an FAQ with question and answer columns"
)


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    read: Callable[[Counter[str]], Iterator[Happening | Imported]]


def recognise(source: Source) -> Layout:
    if source.sample.startswith(b"\xd0\xcf\x11\xe0"):
        raise source.error("this is an old or password-protected Office file; save it as .xlsx or CSV")
    if tables.is_workbook(source):
        layout = _table(source)
    elif not source.head:
        raise source.error("the file is empty")
    elif source.head.startswith("{") or _JSON_BELOW_A_HEADING.match(source.head):
        layout = _json(source)
    elif re.match(r"<(?:!doctype html|html)", source.head, re.IGNORECASE):
        raise source.error("this is a web page; in Telegram Desktop's export, choose the JSON format")
    elif re.match(r"\[\s*\{", source.head):
        raise source.error("this is a JSON list; write one object on each line, without the brackets and commas")
    else:
        layout = _table(source) or _text(source)
    if layout is None:
        raise source.error(_UNKNOWN)
    return layout


def _json(source: Source) -> Layout:
    first: records.Record = {}
    with suppress(ValueError):
        first = records.parse_record(source.head.partition("\n")[0])
    if re.match(r'\{[^\n]*"_type"\s*:', source.head):
        return Layout("ChatLab JSON Lines", lambda skipped: timeline(chatlab.read_lines(source, skipped)))
    if "question" in first and "sender" not in first:
        return Layout("FAQ in JSON Lines", lambda skipped: faq.read_lines(source, skipped))
    if "sender" not in first and _CHATLAB_KEYS.search(source.head):
        return Layout("ChatLab JSON", lambda skipped: timeline(chatlab.read_document(source, skipped)))
    if "sender" not in first and _TELEGRAM_KEYS.search(source.head):
        return Layout("Telegram export", lambda skipped: timeline(telegram.read(source, skipped)))
    return Layout("groupfaq log", lambda skipped: timeline(log.read(source, skipped)))


def _table(source: Source) -> Layout | None:
    table = tables.find_table(source, lambda columns: faq.is_header(columns) or wechat.is_header(columns))
    if table is None:
        return None
    if faq.is_header(table.columns):
        return Layout("FAQ table", lambda skipped: faq.read_table(table, skipped))
    return Layout("WeChat table", lambda skipped: timeline(wechat.read(table, skipped)))


def _text(source: Source) -> Layout | None:
    if qq.CHAT_HEADING.search(source.head):
        return Layout("QQ text export", lambda skipped: timeline(qq.read(source, skipped)))
    if form := pasted.form_of(source.head):
        return Layout("pasted chat", lambda skipped: timeline(pasted.read(source, form)))
    return None
