"""The rows of a CSV or Excel file, by the names in its header."""

import csv
import io
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from adapters.history import workbooks
from adapters.history.causes import Cause, Unit
from adapters.history.faults import Place
from adapters.history.limits import MAX_RECORD_CHARS
from adapters.history.source import Source
from adapters.history.workbooks import Cells

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30

csv.field_size_limit(MAX_RECORD_CHARS)


@dataclass(frozen=True)
class Table:
    source: Source
    columns: list[str]
    cells: Callable[[], Iterator[Cells]]
    # Each cell above the header, by the cell to its left.
    above: dict[str, str]

    def rows(self) -> Iterator[tuple[Place, dict[str, str]]]:
        """Empty rows, and a header repeated further down, are left out."""
        below = itertools.dropwhile(lambda row: _names(row[1]) != self.columns, self.cells())
        for place, cells in below:
            if any(map(str.strip, cells[len(self.columns) :])):
                raise self.source.error(Cause.EXTRA_CELLS, place)
            if any(map(str.strip, cells)) and _names(cells) != self.columns:
                yield place, dict(zip(self.columns, cells, strict=False))


def find_table(source: Source, is_header: Callable[[list[str]], bool]) -> Table | None:
    tables = []
    for top, cells in _ways_to_read(source):
        if (at := next((n for n, row in enumerate(top) if is_header(_names(row))), None)) is not None:
            above = {_name(label): value for row in top[:at] for label, value in itertools.pairwise(row)}
            tables.append(Table(source, _names(top[at]), cells, above))
    if len(tables) > 1 and workbooks.is_zip(source):
        raise source.error(Cause.SEVERAL_SHEETS)
    return tables[0] if tables else None


def _ways_to_read(source: Source) -> Iterator[tuple[list[list[str]], Callable[[], Iterator[Cells]]]]:
    """The first rows and all the rows, of each sheet or by each separator."""
    if workbooks.is_zip(source):
        for title, top in workbooks.tops(source, _ROWS_ABOVE_HEADER).items():
            yield top, partial(workbooks.cells, source, title)
        return
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(source.head), delimiter=separator, skipinitialspace=True)
        try:
            yield list(itertools.islice(reader, _ROWS_ABOVE_HEADER)), partial(_csv_cells, source, separator)
        except csv.Error:
            continue


def _name(cell: str) -> str:
    return "".join(filter(str.isalnum, cell[:50])).casefold()


def _names(cells: list[str]) -> list[str]:
    names = [_name(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _csv_cells(source: Source, separator: str) -> Iterator[Cells]:
    lines = (line for _, line in source.lines())
    reader, first_line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield (Unit.LINE, first_line), cells
            first_line = reader.line_num + 1
    except csv.Error:
        raise source.error(Cause.BAD_QUOTING, (Unit.LINE, first_line)) from None
