"""Tells a file's layout from its content."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from adapters.history import faq, log, records
from adapters.history.source import Source
from adapters.history.timeline import Happening, timeline
from core.events import Imported


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    read: Callable[[Counter[str]], Iterator[Happening | Imported]]


def recognise(source: Source) -> Layout:
    if not source.head:
        raise source.error("the file is empty")
    _, first = next(records.json_lines(source))
    if "question" in first and "sender" not in first:
        return Layout("FAQ in JSON Lines", lambda skipped: faq.read_lines(source, skipped))
    return Layout("groupfaq log", lambda skipped: timeline(log.read(source, skipped)))
