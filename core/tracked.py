"""A dictionary that knows which of its rows the store has to write."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping, ValuesView
from typing import Generic, TypeVar

Row = TypeVar("Row")


class Tracked(MutableMapping[str, Row], Generic[Row]):
    """Rows are immutable, so every change is an assignment or a deletion."""

    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}
        self.changed: set[str] = set()

    def load(self, rows: Mapping[str, Row]) -> None:
        """Take in rows that the store already has."""
        self._rows.update(rows)

    def keep_only(self, keys: set[str]) -> None:
        """Free the other rows' memory. They stay in the store."""
        self._rows = {key: row for key, row in self._rows.items() if key in keys}

    def clear(self) -> None:
        """The inherited one takes quadratic time."""
        self.changed.update(self._rows)
        self._rows.clear()

    def values(self) -> ValuesView[Row]:
        return self._rows.values()

    def present(self, keys: Iterable[str]) -> list[Row]:
        return [self._rows[key] for key in keys if key in self._rows]

    def snapshot(self) -> dict[str, Row]:
        return self._rows.copy()

    def __getitem__(self, key: str) -> Row:
        return self._rows[key]

    def __setitem__(self, key: str, row: Row) -> None:
        self._rows[key] = row
        self.changed.add(key)

    def __delitem__(self, key: str) -> None:
        del self._rows[key]
        self.changed.add(key)

    def __contains__(self, key: object) -> bool:
        return key in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
