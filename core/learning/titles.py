"""A question as its entry shows it: cut down to the question itself, and never rewritten."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from core.chat.pasted import condensed
from core.chat.turn import Turn
from core.faq.entry import Excerpt, Wording
from core.recognizer.inputs import Role
from core.recognizer.reader import Reader

# Log-odds by which a token must be an aside to be cut: a needless word costs less than a missing one.
_CUT_MARGIN = 0.5
_SHORTEST = 4
# How much less like an FAQ question than the whole text its title may read.
_WORTH_LOST = 0.15
_COMFORTABLE_LENGTH = 80
_INSIDE_A_WORD = re.compile(r"[A-Za-z0-9'’_./-]{2}")


def wording_of(reader: Reader, parts: Sequence[Turn]) -> Wording:
    """Words alone: an asker's screenshot is not kept."""
    return titled(
        reader, Wording(tuple(replace(Excerpt.of(part), text=part.text, media=()) for part in parts if part.text))
    )


def titled(reader: Reader, wording: Wording) -> Wording:
    text = condensed(wording.text)
    cut = _without_asides(reader, text)
    if len(cut) >= _SHORTEST and _worth(reader, cut) >= _worth(reader, text) - _WORTH_LOST:
        text = cut
    return Wording(wording.parts, "" if text == wording.text else text)


def clarity(reader: Reader, wording: Wording) -> float:
    shown = wording.title or wording.text
    return _worth(reader, shown) - len(shown.encode("utf-8")) / _COMFORTABLE_LENGTH / 10


def _worth(reader: Reader, text: str) -> float:
    return reader.read(text).roles[Role.FAQ_QUESTION]


def _without_asides(reader: Reader, text: str) -> str:
    """The one stretch that holds the most of the question and the least else."""
    if not (tokens := reader.tagged(text)):
        return text
    totals = [0.0, *itertools.accumulate(_CUT_MARGIN - token.aside for token in tokens)]
    places = [token.start for token in tokens] + [len(text)]
    breaks = [n for n, place in enumerate(places) if not (place and _INSIDE_A_WORD.match(text, place - 1))]
    # The tagger has not read the end of a very long text.
    ends = breaks if tokens[-1].end >= len(text.rstrip()) else breaks[-1:]
    spans = ((start, end) for start in breaks for end in ends if start < end)
    start, end = max(spans, key=lambda span: totals[span[1]] - totals[span[0]], default=(0, len(tokens)))
    mark = text[places[end] : places[end] + 1]
    title = text[places[start] : places[end]].lstrip(" \n,，:：;；。!！、~").rstrip(" \n,，:：;；、")
    return title + mark * (mark in ("?", "？") and not title.endswith(mark))
