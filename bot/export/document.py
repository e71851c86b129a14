"""What the formats for reading have in common: their chapters and their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.export.entry import ExportedEntry
from bot.wording import say
from core.chat.text import Language, language_of


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    entries: list[ExportedEntry]


def chapters(entries: Sequence[ExportedEntry]) -> list[Chapter]:
    """One for each group."""
    groups = (list(its) for _, its in groupby(entries, key=lambda entry: entry.group))
    return [Chapter(its[0].group_name or its[0].group, its) for its in groups]


def language_for(entries: Sequence[ExportedEntry]) -> Language:
    chinese = sum(language_of(entry.question) == "zh" for entry in entries)
    return "zh" if 2 * chinese > len(entries) else "en"


def size(language: Language, count: int) -> str:
    return say(language, {0: "export.empty", 1: "export.one_question"}.get(count, "export.questions"), count=count)


def origin(language: Language, entry: ExportedEntry) -> str:
    key = ("export.notice" if entry.is_passage else "export.answered") + ("_by" if entry.author else "")
    return say(language, key, date=entry.answered.date().isoformat(), author=entry.author)
