"""Tells a file's layout from its content, or why it has none."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from adapters.history import exporters, exports, faq, log, pasted, qq, qq_exporter, telegram, whatsapp, workbooks
from adapters.history.causes import Cause, Unit
from adapters.history.documents import records_at, values_at
from adapters.history.exporters import Exporter
from adapters.history.faults import Fault, FileError
from adapters.history.paste_forms import form_of
from adapters.history.records import Record, Records, code, json_lines, parse_record
from adapters.history.source import Source
from adapters.history.tables import find_table
from adapters.history.timeline import Happening, timeline
from core.chat.events import Imported

_SIGNATURES = {
    Cause.OLD_OFFICE: (b"\xd0\xcf\x11\xe0",),
    Cause.ARCHIVE: (b"Rar!\x1a", b"7z\xbc\xaf", b"\x1f\x8b"),
    Cause.DOCUMENT: (b"%PDF-",),
}
_OPENINGS = {
    Cause.WEB_PAGE: re.compile(r"<(?:!doctype html|html)", re.IGNORECASE),
    Cause.WEB_ARCHIVE: re.compile(r"(?:[\w-]++:.*+\n){0,9}MIME-Version:"),
}
# JSON Lines, perhaps below a comment or a code fence. That line is then named as the fault.
_JSON_OBJECT = re.compile(r'\{|(?:(?:```|#|//).*+\s++){1,3}\{\s*+"')
_JSON_LIST = re.compile(r"\[\s*+[{\]]")
# Such as {"success": true, "data": {…}} from an API.
_WRAPPERS = ("", "data.")
_TELEGRAM_KEYS = re.compile(r'"(?:messages|personal_information|chats|left_chats|about)"\s*+:')
_DESCRIPTIONS = {wrapper + each.about: each for each in exporters.DOCUMENTS for wrapper in _WRAPPERS}
_DESCRIPTION_KEYS = re.compile(rf'"(?:chatlab|{"|".join(each.about for each in exporters.DOCUMENTS)})"\s*+:\s*+\{{')
_NEEDED_COLUMNS = (
    {
        "Time / 时间": {*exporters.CHAT_TABLE.time},
        "Sender / 发送人": {*exporters.CHAT_TABLE.sender},
        "Content / 内容": {*exporters.CHAT_TABLE.text},
    },
    {"question / 问题": {"question", "问题"}, "answer / 答案": {"answer", "答案"}},
)


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    read: Callable[[Counter[str]], Iterator[Happening | Imported]]


def recognise(source: Source) -> Layout:
    for cause, signatures in _SIGNATURES.items():
        if source.sample.startswith(signatures):
            raise source.error(cause)
    if workbooks.is_zip(source):
        layout = _table(source)
    elif not source.head:
        raise source.error(Cause.EMPTY)
    elif refusal := next((cause for cause, opening in _OPENINGS.items() if opening.match(source.head)), None):
        raise source.error(refusal)
    elif _JSON_LIST.match(source.head):
        found = partial(records_at, source, "item", Unit.RECORD)
        layout = _records(source, found, next((record for _, record in found()), {}), "JSON")
    elif _JSON_OBJECT.match(source.head):
        layout = _json(source)
    else:
        layout = _table(source) or _text(source)
    if layout is None:
        raise _missing_column(source) or source.error(Cause.UNKNOWN_LAYOUT)
    return layout


def _chat(name: str, read: Callable[[Counter[str]], Iterator[Happening]]) -> Layout:
    return Layout(name, lambda skipped: timeline(read(skipped)))


def _export(source: Source, exporter: Exporter, form: str, found: Records, about: Record) -> Layout:
    return _chat(f"{exporter.name} {form}", partial(exports.read, source, exporter, found, about))


def _json(source: Source) -> Layout:
    first: Record = {}
    # A document on one line may be longer than any record.
    with suppress(Fault, FileError):
        first = parse_record(next(line for _, line in source.lines() if line.strip()))
    if not {"sender", "question", "talker", "_type"} & first.keys():
        if _DESCRIPTION_KEYS.search(source.head) and (layout := _document(source)):
            return layout
        if _TELEGRAM_KEYS.search(source.head):
            return _chat("Telegram export", partial(telegram.read, source))
        if re.match(r"\{[ \t]*+\n", source.head):
            raise source.error(Cause.UNKNOWN_JSON)
    return _records(source, partial(json_lines, source), first, "JSON Lines")


def _records(source: Source, found: Records, first: Record, form: str) -> Layout:
    if "_type" in first:
        return _chatlab_records(source, found, form)
    if "question" in first and "sender" not in first:
        return Layout(f"FAQ in {form}", partial(faq.read, source, found))
    if exporter := next((each for each in exporters.LISTS if exports.fits(each, first)), None):
        return _export(source, exporter, form, found, {})
    if first and not {"group", "sender", "text"} & first.keys():
        raise source.error(Cause.UNKNOWN_JSON)
    return _chat("groupfaq log", partial(log.read, source, found))


def _chatlab_records(source: Source, found: Records, form: str) -> Layout:
    def of_type(wanted: str) -> Records:
        return lambda: ((place, line) for place, line in found() if code(line, "_type") == wanted)

    meta = next((line.get("meta") for _, line in of_type("header")()), None)
    return _export(source, exporters.CHATLAB, form, of_type("message"), {"meta": meta})


def _document(source: Source) -> Layout | None:
    untyped = False
    for _, path, about in values_at(source, _DESCRIPTIONS):
        # A wrapper has a "meta" of its own, which names no type of chat.
        if isinstance(about, dict) and "type" in about:
            if '"chunked"' in source.head and '"messages"' not in source.head:
                raise source.error(Cause.CHUNK_LIST)
            exporter = _DESCRIPTIONS[path]
            found = partial(records_at, source, f"{path.removesuffix(exporter.about)}messages.item")
            return _export(source, exporter, "JSON", found, {exporter.about: about})
        untyped = True
    if untyped:
        raise source.error(Cause.UNKNOWN_CHAT_TYPE)
    return None


def _table(source: Source) -> Layout | None:
    def exporter_of(columns: list[str]) -> Exporter | None:
        return next((each for each in exporters.TABLES if exports.fits(each, dict.fromkeys(columns))), None)

    table = find_table(source, lambda columns: faq.is_header(columns) or bool(exporter_of(columns)))
    if table is None:
        return None
    if not faq.is_header(table.columns) and (exporter := exporter_of(table.columns)):
        return _export(source, exporter, "table", table.rows, {"above": table.above})
    return Layout("FAQ table", partial(faq.read, source, partial(faq.table_records, table)))


def _text(source: Source) -> Layout | None:
    if qq_exporter.TITLE.search(source.head[:1000]):
        found = partial(qq_exporter.messages, source)
        return _export(source, exporters.QQ_CHAT_EXPORTER, "text", found, qq_exporter.about(source))
    if qq.CHAT_HEADING.search(source.head):
        return _chat("QQ text export", partial(qq.read, source))
    if whatsapp.is_export(source.head):
        return _chat("WhatsApp export", partial(whatsapp.read, source))
    # Rows with a time or a colon in them could pass for pasted chat.
    if not _missing_column(source) and (form := form_of(source.head)):
        return _chat("pasted chat", partial(pasted.read, source, form))
    return None


def _missing_column(source: Source) -> FileError | None:
    """Where a header has all but one of the columns that a table needs."""
    for needed in _NEEDED_COLUMNS:
        if table := find_table(source, partial(_lacks_one, needed)):
            return source.error(
                Cause.NO_COLUMN, names=next(name for name in needed if not needed[name] & {*table.columns})
            )
    return None


def _lacks_one(needed: dict[str, set[str]], columns: list[str]) -> bool:
    return len(columns) > 1 and sum(not names & {*columns} for names in needed.values()) == 1
