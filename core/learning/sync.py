"""Making an FAQ file the whole of a group's published FAQ, by id."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from core.chat.events import Imported
from core.errors import UserError
from core.faq.entry import Entry, Excerpt
from core.faq.faq import Faq
from core.faq.literal import digest, literal
from core.group import Group
from core.learning import undoing
from core.learning.editing import one_line, other_wordings, reworded, same_text
from core.learning.imported import answered, as_written, entry_asking, known_answer, new_entry
from core.learning.publishing import published

_ID_DIGITS = 9


class OtherGroup(UserError):
    def __init__(self, named: str, group_id: str) -> None:
        super().__init__(f"The file belongs to group {named!r}, not {group_id!r}. Only a plain import can copy it.")
        self.named = named


class Repeated(UserError):
    def __init__(self, question: str) -> None:
        self.question = one_line(question)[:80]
        super().__init__(f"The file has the question {self.question!r} twice, with different answers. Keep one.")


class NoRows(UserError):
    def __init__(self) -> None:
        super().__init__("Only an FAQ file with at least one answered question, and no chat, can be synced.")


class Kind(StrEnum):
    REMOVED = "removed"
    CHANGED = "changed"
    ADDED = "added"
    # The row's answer was taken down after the export, and stays down.
    HELD = "held"


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    id: str
    question: str
    before: Entry | None
    after: Entry | None


@dataclass(frozen=True, slots=True)
class Plan:
    # Removals first.
    changes: tuple[Change, ...]
    unchanged: int

    def count(self, kind: Kind) -> int:
        return sum(change.kind is kind for change in self.changes)

    @property
    def stamp(self) -> str:
        """Changes with what a preview shows, so that nobody applies what they have not seen."""
        return digest(repr([(change.kind, _texts(change.before), _texts(change.after)) for change in self.changes]))


def sync(group: Group, rows: Sequence[Imported], now: datetime) -> tuple[Plan, str]:
    """Also returns the id that undoes it, or "" where nothing changed."""
    planned = plan(group, rows, now)
    return planned, undoing.commit(group, {change.id: change.after for change in planned.changes}, now)


def plan(group: Group, rows: Sequence[Imported], now: datetime) -> Plan:
    """What `sync` would do. Unanswered questions and those that only wait for review are never removed."""
    _check_group(group, rows)
    faq, matched = group.faq, _match(group.faq, rows)
    _check_repeats(rows, matched)
    changes, unchanged = [], 0
    for place, entry in matched.items():
        after = _edited(entry, rows[place], now)
        if after == entry and entry.answer:
            unchanged += 1
        else:
            kind = Kind.CHANGED if entry.answer else Kind.ADDED if after.answer else Kind.HELD
            changes.append(Change(kind, entry.id, after.question, entry, after))
    changes += _additions(faq, rows, matched, now)
    kept = {entry.id for entry in matched.values()}
    changes += [Change(Kind.REMOVED, e.id, e.question, e, None) for e in faq.published() if e.id not in kept]
    return Plan(tuple(sorted(changes, key=lambda change: (list(Kind).index(change.kind), int(change.id)))), unchanged)


def _check_group(group: Group, rows: Sequence[Imported]) -> None:
    if not rows:
        raise NoRows
    ours = {"", group.id, group.profile.former_id, group.profile.name}
    if named := next((row.named_group for row in rows if row.named_group not in ours), None):
        raise OtherGroup(named, group.id)


def _check_repeats(rows: Sequence[Imported], matched: dict[int, Entry]) -> None:
    """Entries that already share a question may go on doing so."""
    answers: dict[str, set[str]] = {}
    for row in rows:
        answers.setdefault(_asks(row), set()).add(row.answer)
    for place, row in enumerate(rows):
        is_new = place not in matched or not same_text(matched[place].question, row.question)
        if is_new and len(answers[_asks(row)]) > 1:
            raise Repeated(row.question)


def _match(faq: Faq, rows: Sequence[Imported]) -> dict[int, Entry]:
    """Each row's entry, by the row's place. An id is an entry's own, or that of the row which it was imported from."""
    own = {entry.id: entry for entry in faq.entries.values() if entry.last_published}
    imported = {
        answer.asking: entry
        for entry in own.values()
        for answer in (*entry.history, entry.answer)
        if answer and not answer.parts[0].id
    }

    def agreeing(row: Imported) -> Entry | None:
        found = filter(None, (own.get(row.id), imported.get(row.id)))
        return next((entry for entry in found if same_text(entry.question, row.question)), None)

    # A copied row has its original's id, so those whose question agrees too choose first.
    ways: list[Callable[[Imported], Entry | None]] = [
        agreeing,
        lambda row: own.get(row.id),
        lambda row: imported.get(row.id),
        lambda row: entry_asking(faq, row),
    ]
    matched: dict[int, Entry] = {}
    taken: set[str] = set()
    for way, (place, row) in itertools.product(ways, enumerate(rows)):
        if place not in matched and (entry := way(row)) and entry.id not in taken:
            matched[place] = entry
            taken.add(entry.id)
    return matched


def _edited(entry: Entry, row: Imported, now: datetime) -> Entry:
    old, known = entry, known_answer(entry, row)
    if known and not entry.answer and (row.confirmed or known in entry.history):
        return entry
    if known and known in entry.history and known is not entry.answer:
        entry = replace(published(entry, known), proposal=entry.proposal)
    elif not known or known is not entry.answer:
        entry = answered(entry, as_written(row), now)
    question = entry.question if same_text(row.question, old.question) else row.question
    others = list(row.wordings) if row.lists_wordings else other_wordings(entry)
    if question == entry.question and set(map(one_line, others)) == set(map(one_line, other_wordings(old))):
        return entry
    return reworded(entry, Excerpt(question, now), (Excerpt(text, now) for text in others))


def _additions(faq: Faq, rows: Sequence[Imported], matched: dict[int, Entry], now: datetime) -> Iterator[Change]:
    """A new entry takes its row's id where that is free, so that the file's ids and anchors stay good."""
    wanted = {row.id for row in rows if _is_entry_id(row.id)}
    fresh = map(str, itertools.count(max([faq.last_id, *map(int, wanted)]) + 1))
    free, copied = wanted - faq.entries.keys(), {rows[place].id for place in matched}
    asked = {_asks(rows[place]) for place in matched}
    for place, row in enumerate(rows):
        if place in matched or _asks(row) in asked:
            continue
        asked.add(_asks(row))
        entry_id = row.id if row.id in free else next(fresh)
        free.discard(entry_id)
        entry = new_entry(entry_id, replace(as_written(row), times_asked=1) if row.id in copied else row, now)
        yield Change(Kind.ADDED, entry_id, entry.question, None, entry)


def _asks(row: Imported) -> str:
    """Only its answer tells apart an entry whose asker's words were erased."""
    return literal(row.question) or row.answer


def _is_entry_id(text: str) -> bool:
    return text.isdecimal() and len(text) <= _ID_DIGITS and text == str(int(text))


def _texts(entry: Entry | None) -> object:
    return entry and (entry.stamp, entry.question, other_wordings(entry))
