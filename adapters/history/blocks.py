"""Text in which each message starts at a heading, and runs to the next one."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from adapters.history.causes import Cause
from adapters.history.faults import Place
from adapters.history.limits import MAX_NAME_CHARS, MAX_RECORD_CHARS
from adapters.history.source import Source
from adapters.wechat_quotes import trimmed


class Line(NamedTuple):
    """A line and its neighbours, stripped, and cut so that no pattern meets a long text."""

    before: str
    text: str
    after: str


def in_context(lines: Iterable[str]) -> Iterator[Line]:
    short = (line.strip()[:MAX_NAME_CHARS] for line in itertools.chain([""], lines, [""]))
    return (Line(before, text, after) for (before, text), (_, after) in itertools.pairwise(itertools.pairwise(short)))


def blocks(
    source: Source, heading: Callable[[Line], re.Match[str] | None]
) -> Iterator[tuple[Place, re.Match[str], str]]:
    """Each block's place, heading and text, from the heading's end. What is above the first heading is left out."""
    start: tuple[Place, re.Match[str]] | None = None
    body: list[str] = []
    size = 0
    lines, again = itertools.tee(source.lines())
    for (place, whole), line in zip(lines, in_context(text for _, text in again), strict=True):
        if line.text and (found := heading(line)):
            if start:
                yield *start, trimmed("".join(body))
            start, body, size = (place, found), [whole.lstrip()[found.end() :]], 0
        elif start:
            body.append(whole)
            if (size := size + len(whole)) > MAX_RECORD_CHARS:
                raise source.error(Cause.TOO_LONG, start[0], limit=MAX_RECORD_CHARS)
    if start:
        yield *start, trimmed("".join(body))
