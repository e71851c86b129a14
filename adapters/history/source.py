"""A file being read: its text, and errors that name the place."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import TextIO

import charset_normalizer

from adapters.history.limits import MAX_FILE_BYTES, MAX_RECORD_CHARS, MEGABYTE
from core.errors import UserError

# What Windows and spreadsheets write in Chinese and English.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
_SAMPLE_BYTES = MEGABYTE
_HEAD_CHARS = 64_000


class Source:
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        self.stem = PurePath(name).stem
        try:
            status = path.stat()
            if not path.is_file():
                raise self.error("this is not a file; give the exported file itself")
            with path.open("rb") as file:
                self.sample = file.read(_SAMPLE_BYTES)
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}") from None
        if status.st_size > MAX_FILE_BYTES:
            raise self.error(f"larger than {MAX_FILE_BYTES // MEGABYTE} MB; export a shorter period")
        self.modified = status.st_mtime

    def error(self, cause: object, place: str = "") -> UserError:
        return UserError(f"{self.name}, {place}: {cause}" if place else f"{self.name}: {cause}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Reports a bad value as a fault of this place in the file."""
        try:
            yield
        except ValueError as error:
            raise self.error(error, place) from None

    @cached_property
    def head(self) -> str:
        with self.text() as file:
            return file.read(_HEAD_CHARS).lstrip()

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self._encoding) as file:
                yield file
        except UnicodeError:
            raise self.error("part of the text is damaged or in another encoding; save it as UTF-8") from None
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, each with its line break."""
        with self.text() as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_CHARS + 1), ""), 1):
                if len(line) > MAX_RECORD_CHARS:
                    raise self.error(f"longer than {MAX_RECORD_CHARS:,} characters", f"line {number}")
                yield number, line

    @cached_property
    def _encoding(self) -> str:
        match = charset_normalizer.from_bytes(_whole_characters(self.sample), cp_isolation=_ENCODINGS).best()
        if match is None:
            raise self.error("not text in a known encoding; save it as UTF-8")
        return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _whole_characters(sample: bytes) -> bytes:
    """A byte below "0" at an even length ends a character in every one of the encodings."""
    if len(sample) < _SAMPLE_BYTES:
        return sample
    return sample[: next((end for end in range(len(sample), 0, -2) if sample[end - 1] < ord("0")), 0)]
