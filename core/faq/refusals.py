"""Remembers that an entry was called the wrong answer to a question, without keeping that question's words."""

from dataclasses import replace

import numpy as np

from core.faq.entry import Entry
from core.faq.literal import digest, literal
from core.matcher.verified import Matcher

# The share of two vectors' signs that differ; about a cosine of 0.8.
_SAME_QUESTION = 0.2
_MAX_REFUSALS = 50


def refusing(entry: Entry, matcher: Matcher, question: str) -> Entry:
    """The entry, no longer given for this question, and without it as a further wording."""
    words = literal(question)
    others = (wording for wording in entry.wordings[1:] if literal(wording.text) != words)
    return replace(
        entry,
        wordings=(entry.wordings[0], *others),
        refused=tuple(dict.fromkeys((*entry.refused, digest(words))))[-_MAX_REFUSALS:],
        refused_signs=tuple(dict.fromkeys((*entry.refused_signs, f"{_signs(matcher, question):x}")))[-_MAX_REFUSALS:],
    )


def is_refused(entry: Entry, matcher: Matcher, question: str) -> bool:
    """The entry's own wordings are refused only by name; any other question also by being close to a refused one."""
    words = literal(question)
    if digest(words) in entry.refused:
        return True
    if not entry.refused_signs or words in {literal(wording.text) for wording in entry.wordings}:
        return False
    signs, size = _signs(matcher, question), len(matcher.embed(question).vector)
    return any((signs ^ int(refused, 16)).bit_count() <= _SAME_QUESTION * size for refused in entry.refused_signs)


def _signs(matcher: Matcher, question: str) -> int:
    return int.from_bytes(np.packbits(matcher.embed(question).vector > 0).tobytes())
