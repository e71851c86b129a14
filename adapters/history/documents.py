"""Streaming the messages out of one large JSON document, through ijson."""

import re
from collections.abc import Collection, Iterator
from typing import Any, TextIO

import ijson

from adapters.history.causes import Cause, Unit
from adapters.history.faults import Fault, Place
from adapters.history.limits import MAX_NESTING, MAX_RECORD_CHARS
from adapters.history.records import Record, as_record
from adapters.history.source import Source

_DEPTH = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_CHUNK_CHARS = 64_000
_LONGEST_ESCAPE = len(r"\ud83d\ude00")
# Telegram Desktop has written `\x0C`, and exporters cut emoji in half. The first two are right as they are.
_ESCAPE = re.compile(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|x(?P<byte>[0-9A-Fa-f]{2})|(?P<half>u[dD][89a-fA-F]..))")
# In 2022 it wrote a custom emoji's file without quotation marks.
_UNQUOTED_FILE = re.compile(r'"document_id": (?!["0-9]|null)[^\n]++')


class _Mended:
    """The file as the bytes of valid JSON. The parser would keep any amount of them for one long value."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.chars_in_value = 0

    def read(self, size: int = -1) -> bytes:
        # It stops at the end of a short line, and never within an escape.
        parts = [self._counted(self._file.read(_CHUNK_CHARS) + self._file.readline(1000) if size else "")]
        while "\\" in parts[-1][-_LONGEST_ESCAPE:]:
            parts.append(self._counted(self._file.read(_LONGEST_ESCAPE)))
        text = _UNQUOTED_FILE.sub('"document_id": ""', "".join(parts))
        return _ESCAPE.sub(_mended_escape, text).encode("utf-8")

    def _counted(self, text: str) -> str:
        self.chars_in_value += len(text)
        if self.chars_in_value > MAX_RECORD_CHARS + 2 * _CHUNK_CHARS:
            raise Fault(Cause.TOO_LONG, limit=MAX_RECORD_CHARS)
        return text


def _mended_escape(found: re.Match[str]) -> str:
    return rf"\u00{found['byte']}" if found["byte"] else r"\ufffd" if found["half"] else found[0]


def _shallow(events: Iterator[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """ijson's paths take memory by the square of the nesting: 250 MB for 10,000 brackets."""
    depth = 0
    for event in events:
        if (depth := depth + _DEPTH.get(event[0], 0)) > MAX_NESTING:
            raise Fault(Cause.TOO_DEEP, limit=MAX_NESTING)
        yield event


def values_at(source: Source, paths: Collection[str], parts: Collection[str] = ()) -> Iterator[tuple[int, str, object]]:
    """Each value at one of these paths, such as "messages.item", and the number of the part that holds it."""
    part, wanted = 0, ""

    def marked(reader: _Mended) -> Iterator[tuple[str, str, Any]]:
        nonlocal part, wanted
        for path, event, value in ijson.parse(_shallow(ijson.basic_parse(reader))):
            if not wanted:
                reader.chars_in_value = 0
                part += event == "start_map" and path in parts
                wanted = path if path in paths else ""
            yield "wanted" if wanted and path == wanted else "", event, value

    with source.text() as file, source.at():
        try:
            for value in ijson.items(marked(_Mended(file)), "wanted"):
                yield part, wanted, value
                wanted = ""
        except ijson.JSONError as error:
            said = error.args[0]
            reason = (said.decode(errors="replace") if isinstance(said, bytes) else str(said)).partition("\n")[0]
            cause = Cause.CUT_SHORT if re.search("premature EOF|Incomplete JSON", reason) else Cause.BAD_JSON
            raise Fault(cause, reason=reason.rpartition("error: ")[2].rstrip(".")) from None
        except UnicodeError:
            raise
        except (ValueError, ArithmeticError, SystemError):
            raise Fault(Cause.NUMBER_TOO_LONG) from None


def records_at(source: Source, path: str, unit: Unit = Unit.MESSAGE) -> Iterator[tuple[Place, Record]]:
    for number, (_, _, value) in enumerate(values_at(source, {path}), 1):
        with source.at((unit, number)):
            record = as_record(value)
        yield (unit, number), record
