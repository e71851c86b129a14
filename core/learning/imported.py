"""A row of an FAQ file as an entry. A row that an admin wrote is their word; an export's row stands as it stood."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.chat.events import Imported
from core.faq.entry import Answer, Entry, Excerpt, Hold, Proposal, Source, Wording
from core.faq.faq import Faq
from core.faq.freshness import staleness
from core.faq.literal import literal
from core.faq.pictures import with_media_of
from core.group import Group
from core.learning.editing import same_text, with_passage
from core.learning.publishing import published

_SOURCES = {source.value: source for source in Source}


def take_imported(group: Group, row: Imported, now: datetime) -> bool:
    """Add the row, going by its question and never by its id. Returns whether it brought anything new."""
    before = entry_asking(group.faq, row)
    entry = _with_row(before, row, now) if before else new_entry("", row, now)
    if entry == before:
        return False
    if entry.answer and not (before and before.answer):
        group.count(entry.answer.time, entries=1)
    group.faq.put(entry)
    return True


def entry_asking(faq: Faq, row: Imported) -> Entry | None:
    """Where the row's question is an entry's title, the full text is its first wording."""
    if not literal(row.question):
        # Its asker's words were erased.
        alike = (entry for entry in faq.entries.values() if entry.question == row.question)
        return next((entry for entry in alike if known_answer(entry, row)), None)
    titled = faq.word_for_word(row.wordings[0]) if row.wordings else None
    return titled if titled and same_text(titled.question, row.question) else faq.word_for_word(row.question)


def new_entry(entry_id: str, row: Imported, now: datetime) -> Entry:
    time = row.time or now
    entry = Entry(entry_id, (Wording((Excerpt(row.question, time),)),), time, row.times_asked)
    return answered(_with_wordings(entry, row, time), row, now)


def as_written(row: Imported) -> Imported:
    """A row of an export that an admin has rewritten: its other cells describe the old answer."""
    return replace(row, time=None, confirmed=None, author="")


def known_answer(entry: Entry, row: Imported) -> Answer | None:
    """The entry's published, held or earlier answer with the row's text."""
    answers = (entry.answer, entry.proposal.answer if entry.proposal else None, *reversed(entry.history))
    return next((answer for answer in answers if answer and same_text(answer.text, row.answer)), None)


def answered(entry: Entry, row: Imported, now: datetime) -> Entry:
    """The entry with the row's answer taking over. What waits for review beside the old one goes on waiting."""
    answer = _answer(row, now)
    if not row.confirmed:
        answer = replace(answer, parts=with_media_of(entry.answer, answer.parts[0]))
    waiting = entry.proposal if entry.answer and not known_answer(entry, row) else None
    if entry.is_passage:
        entry = with_passage(entry, answer.parts[0])
    entry = replace(published(entry, answer), proposal=waiting, confirmed=now)
    if not row.confirmed:
        return entry
    entry = replace(entry, confirmed=min(row.confirmed, now - timedelta(seconds=1)) if row.time else now)
    if row.stale and not staleness(entry, now):
        # Its dates do not explain it, as when a later notice covered it.
        entry = replace(entry, confirmed=min(row.confirmed, now - timedelta(seconds=1)), noticed=now)
    return entry


def _answer(row: Imported, now: datetime) -> Answer:
    parts = (Excerpt(row.answer, row.time or now, sender=row.author),)
    if not row.confirmed:
        return Answer(parts, row.id, Source.FILE, vouched=True)
    source = _SOURCES.get(row.source, Source.CHAT)
    return Answer(parts, row.id, source, vouched=row.vouched, passing=row.passing, lasting=row.lasting)


def _with_row(entry: Entry, row: Imported, now: datetime) -> Entry:
    entry = _with_wordings(entry, row, row.time or now)
    last, known = entry.last_published, known_answer(entry, row)
    if known and (known in (entry.answer, *entry.history) or row.confirmed):
        # An answer that was replaced or taken down stays so.
        return entry
    if not (row.confirmed and row.time and last):
        return answered(entry, row, now)
    # A spreadsheet drops the seconds.
    if abs(row.time - last.time) < timedelta(minutes=1):
        return answered(entry, as_written(row), now)
    if row.time < last.time:
        return entry
    if last.vouched and not row.vouched:
        return replace(entry, proposal=entry.proposal or Proposal(_answer(row, now), Hold.REPLACES_ADMIN))
    return answered(entry, row, now)


def _with_wordings(entry: Entry, row: Imported, time: datetime) -> Entry:
    known = {literal(wording.text) for wording in entry.wordings}
    new = {key: text for text in row.wordings if (key := literal(text)) not in known}
    return replace(entry, wordings=(*entry.wordings, *(Wording((Excerpt(text, time),)) for text in new.values())))
