"""Recording what an import does to the entries, and taking it back without what has happened to them since."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, fields, replace
from datetime import datetime

from core.errors import UserError
from core.faq.entry import NO_QUESTION, Answer, Entry, Wording
from core.faq.literal import digest
from core.group import Group, Week
from core.group.records import RETENTION, Import, ImportChange, Outline


@dataclass
class Recorded:
    """Filled in when the recording ends. `number` is empty if the import has changed nothing."""

    number: str
    # Entries that it has published or sent to review, and that were not so before; by id, whether they still are.
    published: dict[str, bool]
    in_review: dict[str, bool]


def begin_import(group: Group, record: Import) -> str:
    number = str(max(map(int, group.imports), default=0) + 1)
    group.imports[number] = record
    return number


def end_import(group: Group, number: str) -> str:
    """An import that changed nothing leaves no record, and has no number."""
    if (record := group.imports.get(number)) and (record.messages or _changes_of(group, number)):
        return number
    group.imports.pop(number, None)
    return ""


@contextmanager
def recording(group: Group, name: str, now: datetime) -> Iterator[Recorded]:
    """A whole import in one step."""
    number = begin_import(group, Import(name, now))
    with recording_step(group, number) as recorded:
        yield recorded
    group.imports[number] = replace(group.imports[number], pairs=len(recorded.published))
    recorded.number = end_import(group, number)


@contextmanager
def recording_step(group: Group, number: str) -> Iterator[Recorded]:
    if number not in group.imports or group.imports[number].undone:
        raise UserError("The import was undone while it ran.")
    entries, weeks, name = group.faq.entries.snapshot(), group.weeks.snapshot(), group.profile.name
    yield (recorded := Recorded(number, {}, {}))
    record = group.imports[number]
    for entry_id in group.faq.entries.changed:
        before, after = entries.get(entry_id), group.faq.entries.get(entry_id)
        if before == after:
            continue
        # Members may have changed the entry since the import's last step.
        if earlier := group.import_changes.get(f"{number}/{entry_id}"):
            before = _undone(before, earlier)
        askings = (after.times_asked if after else 0) - (before.times_asked if before else 0)
        change = ImportChange(record.time, before, _outline(after) if after else None, askings)
        group.import_changes[f"{number}/{entry_id}"] = change
        recorded.published[entry_id] = bool(after and after.answer and not (before and before.answer))
        recorded.in_review[entry_id] = bool(after and after.proposal and not (before and before.proposal))
    counted = dict(record.weeks)
    for monday, week in group.weeks.items():
        if week is not weeks.get(monday):
            counted[monday] = _sum(counted.get(monday, Week()), _sum(week, weeks.get(monday, Week()), -1))
    named = record.named_the_group or group.profile.name != name
    group.imports[number] = replace(record, weeks=counted, named_the_group=named)


def revert_import(group: Group, number: str, now: datetime) -> bool:
    """Returns False if it was undone already."""
    if not (record := group.imports.get(number)):
        raise UserError(f"Group {group.id} has no import {number}. `groupfaq imports` lists them.")
    if record.undone:
        return False
    if not record.can_undo(now):
        raise UserError(f"Import {number} is over {RETENTION.days} days old, and can no longer be undone.")
    later = [other for other in group.imports if int(other) > int(number)]
    for entry_id, change in _changes_of(group, number).items():
        if entry := _undone(group.faq.entries.get(entry_id), change):
            group.faq.put(entry)
        else:
            group.faq.remove(entry_id)
        del group.import_changes[f"{number}/{entry_id}"]
        # Undoing a later import must not bring this one's words back.
        for key in (f"{other}/{entry_id}" for other in later):
            if (since := group.import_changes.get(key)) and since.before:
                group.import_changes[key] = replace(since, before=_undone(since.before, change))
    for monday, counted in record.weeks.items():
        if (week := _sum(group.weeks.pop(monday, counted), counted, -1)) != Week():
            group.weeks[monday] = week
    if record.named_the_group and not group.profile.platform:
        group.profile = replace(group.profile, name="")
    group.imports[number] = replace(record, undone=True, weeks={})
    return True


def _changes_of(group: Group, number: str) -> dict[str, ImportChange]:
    keys = (key for key in group.import_changes if key.startswith(f"{number}/"))
    return {key.partition("/")[2]: group.import_changes[key] for key in keys}


def _sum(week: Week, other: Week, sign: int = 1) -> Week:
    return Week(*(one + sign * two for one, two in zip(astuple(week), astuple(other), strict=True)))


def _mark(holder: Wording | Answer | None) -> str:
    """It goes by message ids where there are any, so that an edit does not change it."""
    if holder is None:
        return ""
    return digest(repr([part.id or (part.text, part.time.timestamp()) for part in holder.parts]))[:12]


def _outline(entry: Entry) -> Outline:
    return Outline(
        rest=replace(entry, wordings=(), answer=None, proposal=None, history=()),
        wordings=tuple(map(_mark, entry.wordings)),
        answer=_mark(entry.answer),
        proposal=_mark(entry.proposal.answer if entry.proposal else None),
        history=tuple(map(_mark, entry.history)),
        vouched=bool(entry.answer and entry.answer.vouched),
    )


def _marks(outline: Outline) -> set[str]:
    return {*outline.wordings, outline.answer, outline.proposal, *outline.history} - {""}


def _undone(entry: Entry | None, change: ImportChange) -> Entry | None:
    """The entry without what the import brought, with what it displaced, and with what others have added since."""
    then, now = change.after, entry and _outline(entry)
    if now == then:
        return change.before
    if not (entry and now and then):
        return entry
    before = change.before or then.rest
    was = _outline(before)
    brought = _marks(then) - _marks(was)

    answer, proposal = entry.answer, entry.proposal
    if (now.answer or now.proposal) in brought or now.answer == then.answer != was.answer:
        answer = before.answer
    if now.proposal in brought or now.proposal == then.proposal != was.proposal:
        proposal = before.proposal
    displaced = [wording for wording in before.wordings if _mark(wording) not in then.wordings]
    wordings = (*displaced, *(wording for wording in entry.wordings if _mark(wording) not in brought))
    history = tuple(old for old in entry.history if _mark(old) not in brought and _mark(old) != _mark(answer))
    if not (answer or proposal or history or any(wording.text != NO_QUESTION for wording in wordings)):
        return None
    untouched = (one.name for one in fields(Entry) if getattr(now.rest, one.name) == getattr(then.rest, one.name))
    return replace(
        replace(entry, **{name: getattr(was.rest, name) for name in untouched}),
        wordings=wordings or entry.wordings[:1],
        answer=answer,
        proposal=proposal,
        history=history,
        times_asked=max(1, entry.times_asked - change.askings),
    )
