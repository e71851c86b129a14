"""Chat history and ready FAQs, read from files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from adapters.history.causes import Cause
from adapters.history.faults import FileError
from adapters.history.layouts import recognise
from adapters.history.limits import MAX_GROUPS
from adapters.history.source import Source
from core.chat.events import ChatEvent, Imported

__all__ = ["FileError", "History", "open_history"]


class History:
    def __init__(self, source: Source, group: str | None) -> None:
        self._source = source
        self._group = group
        self._layout = recognise(source)
        self.layout = self._layout.name
        self.name = source.name
        # What the last pass left out, by reason.
        self.skipped: Counter[str] = Counter()
        # The name of each group that the file itself names, by its id, as far as the last pass went.
        self.named: dict[str, str] = {}

    def events(self) -> Iterator[ChatEvent | Imported]:
        """One pass over the file, each group oldest first. Raises FileError at a fault."""
        self.skipped.clear()
        stem = self._source.stem
        groups: set[str] = set()
        with self._source.at():
            for event in self._layout.read(self.skipped):
                if event.group:
                    self.named[event.group] = getattr(event, "group_name", "") or self.named.get(event.group, "")
                groups.add(event.group or stem)
                if len(groups) > MAX_GROUPS:
                    raise self._source.error(Cause.TOO_MANY_GROUPS, limit=MAX_GROUPS)
                if self._group and len(groups) > 1:
                    raise self._source.error(Cause.SEVERAL_GROUPS, first=min(groups), second=max(groups))
                group = self._group or event.group or stem
                yield event if group == event.group else replace(event, group=group)


def open_history(path: Path, group: str | None = None, name: str | None = None, zone: tzinfo | None = None) -> History:
    """`group` replaces the file's own. `name` stands for the file in errors, and for a group that it does not name.

    A time without a zone is in `zone`, or else in the machine's.
    """
    return History(Source(path, name or path.name, zone), group)
