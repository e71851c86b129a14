"""RBQR's word lists and table 1, read from rules.toml."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from importlib import resources

from pydantic import TypeAdapter


@dataclass(frozen=True)
class Role:
    """A word's dependency relation, and that of the word it depends on."""

    label: str
    head: str = ""


@dataclass(frozen=True)
class Row:
    """A row of table 1. An empty cell allows anything."""

    label: str
    head: str | None = None
    from_start: int | None = None
    from_end: int | None = None

    def allows(self, role: Role, from_start: int, from_end: int) -> bool:
        return (
            role.label == self.label
            and self.head in (None, role.head)
            and (self.from_start is None or from_start < self.from_start)
            and (self.from_end is None or from_end < self.from_end)
        )


@dataclass(frozen=True)
class Section:
    words: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Rules:
    endings: tuple[str, ...]
    not_endings: tuple[str, ...]
    fixed_phrases: tuple[str, ...]
    dialect_phrases: tuple[str, ...]
    dialect_endings: tuple[str, ...]
    dialect_words: dict[str, str]
    longest_sentence: int
    universals: tuple[str, ...]
    negations: tuple[str, ...]
    negative_verbs: tuple[str, ...]
    collocations: tuple[str, ...]
    table: tuple[Section, ...]

    @cached_property
    def feature_words(self) -> dict[str, tuple[Row, ...]]:
        """Each feature word with its rows, longest word first."""
        rows = {word: section.rows for section in self.table for word in section.words}
        rows |= {regional: rows[standard] for regional, standard in self.dialect_words.items()}
        return dict(sorted(rows.items(), key=lambda item: -len(item[0])))


RULES = TypeAdapter(Rules).validate_python(
    tomllib.loads(resources.files("core.paper").joinpath("rules.toml").read_text("utf-8"))
)
