"""Text in which each message is a heading line and the lines below it."""

import itertools
import re
from collections.abc import Callable, Iterator

from adapters.history.limits import MAX_NAME_CHARS, MAX_RECORD_CHARS
from adapters.history.source import Source

# Given a line, the next one, and whether a blank line came before it.
StartsBlock = Callable[[str, str, bool], re.Match[str] | None]


def blocks(source: Source, starts_block: StartsBlock) -> Iterator[tuple[str, re.Match[str], str]]:
    """Each block's place, heading and text. What stands before the first heading is left out."""
    place, start, after_blank, size = "", None, True, 0
    body: list[str] = []
    for (number, line), (_, following) in itertools.pairwise(itertools.chain(source.lines(), [(0, "")])):
        found = len(line) <= MAX_NAME_CHARS and starts_block(line.strip(), following.strip(), after_blank)
        after_blank = not line.strip()
        if found:
            if start:
                yield place, start, "".join(body).strip()
            place, start, body, size = f"line {number}", found, [], 0
        elif start:
            body.append(line)
            if (size := size + len(line)) > MAX_RECORD_CHARS:
                raise source.error(f"a message is longer than {MAX_RECORD_CHARS:,} characters", place)
    if start:
        yield place, start, "".join(body).strip()
