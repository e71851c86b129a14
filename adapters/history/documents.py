"""Streaming the messages out of one large JSON document."""

from collections.abc import Collection, Iterator
from typing import TextIO

import ijson

from adapters.history.limits import MAX_NESTING, MAX_RECORD_CHARS
from adapters.history.records import TOO_DEEP
from adapters.history.source import Source

_OPENINGS, _CLOSINGS = ("start_map", "start_array"), ("end_map", "end_array")
_CHUNK_CHARS = 64_000


class _Utf8:
    """The parser reads bytes, and would keep any amount of them for one long string."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.chars_in_value = 0

    def read(self, size: int = -1) -> bytes:
        text = self._file.read(_CHUNK_CHARS if size else 0)
        self.chars_in_value += len(text)
        if self.chars_in_value > MAX_RECORD_CHARS + 2 * _CHUNK_CHARS:
            raise ValueError(f"a record is longer than {MAX_RECORD_CHARS:,} characters")
        return text.encode("utf-8")


def values_at(source: Source, paths: Collection[str], parts: Collection[str] = ()) -> Iterator[tuple[int, str, object]]:
    """Each value at one of these paths, such as "messages.item", and the number of the part that holds it."""
    with source.text() as file:
        reader, builder, started_at, part = _Utf8(file), None, 0, 0
        # Kept here, since the parser's own paths take memory by the square of the nesting.
        keys: list[str] = []
        try:
            for event, value in ijson.basic_parse(reader, use_float=True):
                if event == "map_key":
                    keys[-1] = value
                elif event in _CLOSINGS:
                    keys.pop()
                elif builder is None:
                    part += (path := ".".join(keys)) in parts
                    if path in paths:
                        builder, started_at = ijson.ObjectBuilder(), len(keys)
                if event in _OPENINGS:
                    keys.append("item")
                if len(keys) > MAX_NESTING:
                    raise ValueError(TOO_DEEP)
                if builder is not None:
                    builder.event(event, value)
                    if len(keys) > started_at:
                        continue
                    yield part, path, builder.value
                builder, reader.chars_in_value = None, 0
        except (ijson.JSONError, UnicodeDecodeError, OverflowError):
            raise source.error("not valid JSON; it may be cut short, so export it again") from None
        except ValueError as error:
            raise source.error(error) from None
