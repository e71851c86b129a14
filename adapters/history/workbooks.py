"""The cells of an .xlsx file, read by openpyxl once its parts are known to be of a sane size."""

import itertools
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

from adapters.history.causes import Cause, Unit
from adapters.history.faults import Place
from adapters.history.limits import (
    MAX_FILE_BYTES,
    MAX_PACKING,
    MAX_RECORD_CHARS,
    MAX_ROWS,
    MAX_SHARED_TEXT_BYTES,
    MEGABYTE,
)
from adapters.history.source import Source

Cells = tuple[Place, list[str]]

_MAX_COLUMNS = 1000
# Excel stops at 32,767, and many rows can share one text.
_MAX_CELL_CHARS = 40_000
_ROW = re.compile(rb"[<:]row[ >]")
_DAMAGED = (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, TypeError, OSError, EOFError)
# A password, or a way of packing that Python lacks.
_LOCKED = (RuntimeError, NotImplementedError)


def is_zip(source: Source) -> bool:
    return source.sample.startswith(b"PK\x03\x04")


def tops(source: Source, rows: int) -> dict[str, list[list[str]]]:
    """The first rows of each sheet, by its title. Comes before `cells`, since it checks the file."""
    with _readable(source), zipfile.ZipFile(source.path) as archive:
        _check(source, archive)
    with _workbook(source) as workbook:
        return {
            sheet.title: [row for _, row in itertools.islice(_cells_of(source, sheet), rows)]
            for sheet in workbook.worksheets
        }


def cells(source: Source, title: str) -> Iterator[Cells]:
    with _workbook(source) as workbook:
        yield from _cells_of(source, workbook[title])


def _check(source: Source, archive: zipfile.ZipFile) -> None:
    names = archive.namelist()
    if not any(name.startswith("xl/") for name in names):
        raise source.error(Cause.DOCUMENT if {"word/document.xml", "content.xml"} & {*names} else Cause.ARCHIVE)
    for part in archive.infolist():
        # Sheets stream, a row at a time, but the other parts are read whole.
        is_sheet = part.filename.startswith("xl/worksheets/")
        limit = min(MAX_FILE_BYTES if is_sheet else MAX_SHARED_TEXT_BYTES, MAX_PACKING * part.compress_size)
        if part.file_size > max(limit, MAX_RECORD_CHARS):
            raise source.error(Cause.UNPACKS_TOO_LARGE)
        if is_sheet and _has_a_long_row(archive, part):
            raise source.error(Cause.TOO_LONG, limit=MAX_RECORD_CHARS)


def _has_a_long_row(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    with archive.open(part) as sheet:
        has_rows = (bool(_ROW.search(chunk)) for chunk in iter(lambda: sheet.read(MEGABYTE), b""))
        without = itertools.accumulate(has_rows, lambda count, has_row: 0 if has_row else count + 1, initial=0)
        # A character takes up to four bytes.
        return any(count * MEGABYTE > 4 * MAX_RECORD_CHARS for count in without)


def _cells_of(source: Source, sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    # Some exporters state a wrong size, and rows past it would be lost.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise source.error(Cause.TOO_MANY_ROWS, limit=MAX_ROWS)
        if values:
            texts = ("" if value is None else str(value)[:_MAX_CELL_CHARS] for value in values[:_MAX_COLUMNS])
            yield (Unit.ROW, number), list(map(unescape, texts))


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    import openpyxl  # slow to import, and only this kind of file needs it

    with _readable(source), source.path.open("rb") as file:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        yield workbook


@contextmanager
def _readable(source: Source) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGED, *_LOCKED):
        raise source.error(Cause.BAD_WORKBOOK) from None
