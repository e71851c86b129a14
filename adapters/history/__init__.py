"""Chat history and ready FAQs, read from files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from adapters.history.layouts import recognise
from adapters.history.limits import MAX_GROUPS
from adapters.history.source import Source
from core.chat.events import ChatEvent, Imported


class History:
    def __init__(self, source: Source, group: str | None) -> None:
        self._source = source
        self._group = group
        self._layout = recognise(source)
        self.layout = self._layout.name
        # What the last pass left out, by reason.
        self.skipped: Counter[str] = Counter()

    def events(self) -> Iterator[ChatEvent | Imported]:
        """One pass over the file, each group oldest first. Raises UserError at a fault."""
        self.skipped.clear()
        groups: set[str] = set()
        for event in self._layout.read(self.skipped):
            groups.add(event.group)
            if len(groups) > MAX_GROUPS:
                raise self._source.error(f"holds more than {MAX_GROUPS:,} groups")
            if self._group and len(groups) > 1:
                first, second = sorted(groups)
                raise self._source.error(
                    f"holds several groups, such as {first!r} and {second!r}, which cannot go into one; "
                    "import it without naming a group, or export one group alone"
                )
            yield replace(event, group=self._group) if self._group else event


def open_history(path: Path, group: str | None = None, name: str | None = None) -> History:
    """`group` replaces the file's own. `name` stands for the file in errors, and for a group that it does not name."""
    return History(Source(path, name or path.name), group)
