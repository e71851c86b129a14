"""What is worked out from entries when it is first needed, and kept until they change."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from core.faq.entry import Entry

Value = TypeVar("Value")


class Lookup:
    """The ids of the entries that have a key."""

    def __init__(self, entries: Mapping[str, Entry], keys_of: Callable[[Entry], Iterable[str]]) -> None:
        self._entries, self._keys_of = entries, keys_of
        self._ids: dict[str, list[str]] = {}
        self._unlisted: set[str] = set()

    def __getitem__(self, key: str) -> list[str]:
        for entry in filter(None, map(self._entries.get, self._unlisted)):
            for its_key in self._keys(entry):
                self._ids.setdefault(its_key, []).append(entry.id)
        self._unlisted.clear()
        return self._ids.get(key, [])

    def discard(self, entry_id: str) -> None:
        """Before the entry is added, changed or removed."""
        if entry_id not in self._unlisted and (entry := self._entries.get(entry_id)):
            for key in self._keys(entry):
                self._ids[key].remove(entry_id)
                if not self._ids[key]:
                    del self._ids[key]
        self._unlisted.add(entry_id)

    def _keys(self, entry: Entry) -> set[str]:
        return set(filter(None, self._keys_of(entry)))


class PerEntry(Generic[Value]):
    """A function of an FAQ's present entries, with its results kept."""

    def __init__(self, function: Callable[[Entry], Value]) -> None:
        self._function = function
        self._values: dict[str, Value] = {}

    def __call__(self, entry: Entry) -> Value:
        if entry.id not in self._values:
            self._values[entry.id] = self._function(entry)
        return self._values[entry.id]

    def discard(self, entry_id: str) -> None:
        self._values.pop(entry_id, None)
