"""A file being read: its text, and errors that name the place."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path, PurePath
from typing import TextIO

from adapters.history.causes import Cause, Unit
from adapters.history.faults import Fault, FileError, Place
from adapters.history.limits import MAX_FILE_BYTES, MAX_RECORD_CHARS, MEGABYTE

# What Windows and spreadsheets write in Chinese and English.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5hkscs", "cp1252"]
_HEAD_CHARS = 64_000


class Source:
    def __init__(self, path: Path, name: str, zone: tzinfo | None = None) -> None:
        self.path = path
        self.name = name
        self.stem = PurePath(name).stem
        # Of times that name none. None is the machine's.
        self.zone = zone
        try:
            status = path.stat()
            if not path.is_file():
                raise self.error(Cause.NOT_A_FILE)
            with path.open("rb") as file:
                self.sample = file.read(MEGABYTE)
        except OSError as error:
            raise self.error(Cause.UNREADABLE, reason=error.strerror) from None
        if status.st_size > MAX_FILE_BYTES:
            raise self.error(Cause.FILE_TOO_LARGE, limit=MAX_FILE_BYTES // MEGABYTE)
        self.saved = min(datetime.fromtimestamp(status.st_mtime).astimezone(zone), datetime.now().astimezone(zone))

    def error(self, cause: Cause, place: Place | None = None, **values: object) -> FileError:
        return FileError(self.name, Fault(cause, **values), place)

    @contextmanager
    def at(self, place: Place | None = None) -> Iterator[None]:
        """Reports a bad value as a fault of this place in the file."""
        try:
            yield
        except Fault as fault:
            raise FileError(self.name, fault, place) from None

    @cached_property
    def head(self) -> str:
        with self.text() as file:
            return file.read(_HEAD_CHARS).lstrip()

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self._encoding) as file:
                yield file
        except UnicodeError as error:
            at_the_end = isinstance(error, UnicodeDecodeError) and error.reason == "unexpected end of data"
            raise self.error(Cause.CUT_SHORT if at_the_end else Cause.DAMAGED_TEXT) from None
        except OSError as error:
            raise self.error(Cause.UNREADABLE, reason=error.strerror) from None

    def lines(self) -> Iterator[tuple[Place, str]]:
        """Each with its line break."""
        with self.text() as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_CHARS + 1), ""), 1):
                if len(line) > MAX_RECORD_CHARS:
                    raise self.error(Cause.TOO_LONG, (Unit.LINE, number), limit=MAX_RECORD_CHARS)
                yield (Unit.LINE, number), line

    @cached_property
    def _encoding(self) -> str:
        import chardet  # only an import needs it

        found = chardet.detect(self.sample, max_bytes=MEGABYTE, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
        if found["encoding"] is None:
            raise self.error(Cause.NOT_TEXT)
        return found["encoding"]
