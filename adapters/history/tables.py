"""The rows of a CSV or Excel file, by the names in its header."""

import csv
import io
import itertools
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from xml.etree.ElementTree import ParseError

import openpyxl
from openpyxl.utils.escape import unescape

from adapters.history.limits import MAX_FILE_BYTES, MAX_RECORD_CHARS, MAX_SHARED_TEXT_BYTES, MEGABYTE
from adapters.history.source import Source

Row = Mapping[str, str]
Cells = tuple[str, list[str]]

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_MAX_COLUMNS = 1000

csv.field_size_limit(MAX_RECORD_CHARS)


@dataclass(frozen=True)
class Table:
    source: Source
    columns: list[str]
    cells: Callable[[], Iterator[Cells]]

    def rows(self) -> Iterator[tuple[str, Row]]:
        """Each row's place and cells. Empty rows, and a header repeated further down, are left out."""
        below = itertools.dropwhile(lambda row: _names(row[1]) != self.columns, self.cells())
        for place, cells in below:
            if any(map(str.strip, cells[len(self.columns) :])):
                cause = "has more cells than the header; put text that holds the separator in quotation marks"
                raise self.source.error(cause, place)
            if any(map(str.strip, cells)) and _names(cells) != self.columns:
                yield place, dict(zip(self.columns, cells, strict=False))


def is_workbook(source: Source) -> bool:
    return source.sample.startswith(b"PK\x03\x04")


def find_table(source: Source, is_header: Callable[[list[str]], bool]) -> Table | None:
    if is_workbook(source):
        return _find_sheet(source, is_header)
    for separator in _SEPARATORS:
        try:
            top = list(itertools.islice(csv.reader(io.StringIO(source.head), delimiter=separator), _ROWS_ABOVE_HEADER))
        except csv.Error:
            continue
        if columns := next(filter(is_header, map(_names, top)), None):
            return Table(source, columns, partial(_csv_cells, source, separator))
    return None


def _names(cells: list[str]) -> list[str]:
    names = ["".join(filter(str.isalnum, cell[:50])).casefold() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _csv_cells(source: Source, separator: str) -> Iterator[Cells]:
    lines = (line for _, line in source.lines())
    reader, first_line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield f"line {first_line}", cells
            first_line = reader.line_num + 1
    except csv.Error:
        cause = "a quotation mark is misplaced or never closed, or a cell is far too long"
        raise source.error(cause, f"line {first_line}") from None


def _find_sheet(source: Source, is_header: Callable[[list[str]], bool]) -> Table | None:
    tables = []
    with _workbook(source) as workbook:
        for sheet in workbook.worksheets:
            top = (_names(cells) for _, cells in itertools.islice(_cells_of(sheet), _ROWS_ABOVE_HEADER))
            if columns := next(filter(is_header, top), None):
                tables.append(Table(source, columns, partial(_sheet_cells, source, sheet.title)))
    if len(tables) > 1:
        raise source.error("several sheets hold a table; save each as a file of its own")
    return tables[0] if tables else None


def _sheet_cells(source: Source, title: str) -> Iterator[Cells]:
    with _workbook(source) as workbook:
        yield from _cells_of(workbook[title])


def _cells_of(sheet: Any) -> Iterator[Cells]:
    # Some exporters state a wrong size, and rows past it would be lost.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield f"row {number}", ["" if value is None else unescape(str(value)) for value in values[:_MAX_COLUMNS]]


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    try:
        with source.path.open("rb") as file:
            for part in zipfile.ZipFile(file).infolist():
                # Sheets stream, but the other parts are read whole.
                limit = MAX_FILE_BYTES if part.filename.startswith("xl/worksheets/") else MAX_SHARED_TEXT_BYTES
                if part.file_size > limit:
                    raise source.error(f"unpacks to more than {limit // MEGABYTE} MB; save it as CSV")
            with warnings.catch_warnings(action="ignore"):
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            yield workbook
    except (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, TypeError, OSError, EOFError):
        raise source.error("not a readable .xlsx file; unpack a .zip first, or save the table as CSV") from None
