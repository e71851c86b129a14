"""The actions that can be undone, told from what they did to the entries."""

from dataclasses import dataclass
from datetime import datetime

from core.faq.entry import Entry
from core.group import Group
from core.learning.undoing import undoable


@dataclass(frozen=True, slots=True)
class Action:
    id: str
    time: datetime
    # A key of the wording's [did] section.
    kind: str
    questions: list[str]
    can_undo: bool

    @staticmethod
    def of(group: Group, undo_id: str) -> "Action":
        undo = group.undo[undo_id]
        changes = [(undo.before.get(entry_id), after) for entry_id, after in undo.after.items()]
        kinds = {_kind(before, after) for before, after in changes}
        # Only a merge gives one entry the askings of another.
        merged = any(before and after and after.times_asked > before.times_asked for before, after in changes)
        kind = "merged" if merged else kinds.pop() if len(kinds) == 1 else "edited"
        questions = [entry.question for before, after in changes if (entry := after or before)]
        return Action(undo_id, undo.time, kind, questions, bool(undoable(group, undo)))


def recent_actions(group: Group) -> list[Action]:
    return [Action.of(group, undo_id) for undo_id in sorted(group.undo, key=int, reverse=True)]


def _kind(before: Entry | None, after: Entry | None) -> str:
    if not after:
        return "rejected" if before and before.proposal and not before.answer else "deleted"
    if before and before.like and not after.answer:
        return "set_apart"
    if not (before and (before.answer or before.proposal)):
        return "added"
    if before.proposal and not after.proposal:
        return "rejected" if before.answer == after.answer else "approved"
    same = before.answer and after.answer and before.answer.parts == after.answer.parts
    return "confirmed" if same and before.wordings == after.wordings else "edited"
