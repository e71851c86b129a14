"""Questions that differ by one word: an opposite, which needs another answer, or a synonym, which does not."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.chat.text import fold
from core.training.matcher.families import Family
from core.training.matcher.pairs import Pair

# In bytes of UTF-8. In a longer wording, the word may be only part of the back story.
_LONGEST_WORDING = 54
_SETS_A_LINE = 9


def minimal_pairs(groups: Sequence[Sequence[Family]], written: Path, rng: random.Random) -> Iterator[list[Pair]]:
    contrasts, synonyms = (_alternatives(written / name) for name in ("contrasts.txt", "synonyms.txt"))
    same = [(_any_of(ways), ways) for line in (*synonyms, *contrasts) for ways in line if len(ways) > 1]
    short = [
        (fold(wording), family)
        for group in groups
        for family in group
        for wording in family.wordings
        if family.answer and len(wording.encode("utf-8")) <= _LONGEST_WORDING
    ]

    def reworded(text: str) -> str:
        if found := [(pattern, ways) for pattern, ways in same if pattern.search(text)]:
            pattern, ways = rng.choice(found)
            return pattern.sub(rng.choice(ways), text, count=1)
        return text

    for line in (line for line in contrasts if len(line) > 1):
        patterns = [_any_of(ways) for ways in line]
        anywhere = _any_of([way for ways in line for way in ways])
        uses = [(text, family) for text, family in short if len(anywhere.findall(text)) == 1]
        for text, family in rng.sample(uses, min(len(uses), _SETS_A_LINE)):
            others = [ways for ways, pattern in zip(line, patterns, strict=True) if not pattern.search(text)]
            opposite = anywhere.sub(rng.choice(rng.choice(others)), text)
            stored = rng.choice([text, text, text, *(w for w, f in uses if f is family)])
            answer = family.answer if rng.random() < 0.7 else ""
            yield [
                Pair(rng.choice([opposite, reworded(opposite)]), stored, answer, False),
                Pair(reworded(text), stored, answer, True),
            ]


def _alternatives(file: Path) -> list[list[list[str]]]:
    """Each line's alternatives, each as the ways to say it."""
    lines = file.read_text("utf-8").splitlines() if file.is_file() else []
    return [[sense.strip().split("/") for sense in line.split("|")] for line in lines if line and line[0] != "#"]


def _any_of(ways: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, sorted(ways, key=len, reverse=True)))})(?![a-z])")
