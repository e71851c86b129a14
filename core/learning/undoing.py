"""Changing entries so that the change can be taken back."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from core.faq.entry import Entry
from core.group import Group, Undo

UNDO_DEPTH = 20


def commit(group: Group, after: Mapping[str, Entry | None], now: datetime) -> str:
    """Put or remove these entries. Returns the id that undoes it, or "" where nothing changed."""
    faq = group.faq
    changed = {entry_id: entry for entry_id, entry in after.items() if entry != faq.entries.get(entry_id)}
    if not changed:
        return ""
    undo = Undo(now, {entry_id: faq.entries.get(entry_id) for entry_id in changed}, changed)
    for entry_id, entry in changed.items():
        _put(group, entry_id, entry)
        if _first_published(undo, entry_id):
            group.count(now, entries=1)
    # From the entries' counter, which never repeats: a stale undo button must not undo a later action.
    faq.last_id = max(faq.last_id, *map(int, changed)) + 1
    group.undo[str(faq.last_id)] = undo
    for old in sorted(group.undo, key=int)[:-UNDO_DEPTH]:
        del group.undo[old]
    return str(faq.last_id)


def undoable(group: Group, undo: Undo) -> list[str]:
    """The entries that are still as the action left them. Undoing any other would destroy later work."""
    return [id_ for id_, entry in undo.after.items() if _content(group.faq.entries.get(id_)) == _content(entry)]


def take_back(group: Group, undo_id: str) -> None:
    """Restore what can be. The rest stays listed, for when the later action is undone too."""
    undo = group.undo[undo_id]
    before, after = dict(undo.before), dict(undo.after)
    for entry_id in undoable(group, undo):
        _put(group, entry_id, _restored(before.pop(entry_id), after.pop(entry_id), group.faq.entries.get(entry_id)))
        if _first_published(undo, entry_id):
            group.count(undo.time, entries=-1)
    if after:
        group.undo[undo_id] = Undo(undo.time, before, after)
    else:
        del group.undo[undo_id]


def _restored(before: Entry | None, after: Entry | None, current: Entry | None) -> Entry | None:
    """Keeps what the entry has gained and lost since: wordings, askings, objections and notices."""
    if not (before and after and current):
        return before
    kept = [wording for wording in before.wordings if wording in current.wordings or wording not in after.wordings]
    gained = [wording for wording in current.wordings if wording not in (*after.wordings, *kept)]
    return replace(
        before,
        wordings=(*kept, *gained),
        times_asked=before.times_asked + current.times_asked - after.times_asked,
        last_asked=before.last_asked if current.last_asked == after.last_asked else current.last_asked,
        noticed=before.noticed if current.noticed == after.noticed else current.noticed,
        refused=tuple(dict.fromkeys((*before.refused, *current.refused))),
    )


def _first_published(undo: Undo, entry_id: str) -> bool:
    before, after = undo.before[entry_id], undo.after[entry_id]
    return bool(after and after.answer and not (before and before.last_published))


def _put(group: Group, entry_id: str, entry: Entry | None) -> None:
    if entry:
        group.faq.put(entry)
    else:
        group.faq.remove(entry_id)


def _content(entry: Entry | None) -> object:
    return entry and (entry.question, entry.answer, entry.proposal)
