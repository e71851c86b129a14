"""What admins do to entries, from the chat or the web page. Each action can be undone."""

import functools
from dataclasses import replace
from datetime import datetime

from core.chat.message import MAX_TEXT_LENGTH
from core.errors import UserError
from core.faq.entry import MAX_WORDINGS, Answer, Entry, Excerpt, Source, Wording
from core.faq.literal import literal
from core.group import Group, Undo
from core.learning.closed import published, with_wording

_UNDO_DEPTH = 20


class Outdated(UserError):
    """The entry is gone, or is no longer what the admin was looking at."""

    def __init__(self) -> None:
        super().__init__("That entry has changed or is gone. Look at it again.")


class Curator:
    """Each action returns the id that undoes it."""

    def __init__(self, group: Group, now: datetime) -> None:
        self._group = group
        self._now = now

    def typed(self, text: str, member: str = "", sender: str = "") -> Excerpt:
        if not 0 < len(text.strip()) <= MAX_TEXT_LENGTH:
            raise UserError(f"A question or an answer needs 1 to {MAX_TEXT_LENGTH:,} characters.")
        return Excerpt(text.strip(), self._now, member=member, sender=sender, from_admin=True)

    def unchanged(self, entry_id: str, stamp: str) -> Entry:
        if (entry := self._entry(entry_id)).stamp != stamp:
            raise Outdated
        return entry

    def add(self, question: Wording, answer: Answer, entry_id: str = "") -> str:
        """Publish the pair: in the named entry, or in one with the same wording, or as a new one."""
        faq = self._group.faq
        entry = faq.entries.get(entry_id) or faq.word_for_word(question.text)
        if entry is None:
            faq.last_id += 1
            entry = Entry(str(faq.last_id), (question,), self._now)
        return self._commit({entry.id: self._vouched(entry, answer)})

    def approve(self, entry_id: str, pick: str | None = None) -> str:
        """Publish the proposed answer, or the message `pick` from the chat around it."""
        entry = self._entry(entry_id)
        if not entry.proposal:
            raise Outdated
        answer = entry.proposal.answer
        if pick is not None:
            answer = replace(answer, parts=tuple(excerpt for excerpt in entry.proposal.context if excerpt.id == pick))
        if not answer.parts:
            raise Outdated
        return self._commit({entry_id: self._vouched(entry, answer)})

    def reject(self, entry_id: str) -> str:
        """Throw the proposal away. An entry that was never published goes with it."""
        entry = self._entry(entry_id)
        if not entry.proposal:
            raise Outdated
        return self._commit({entry_id: replace(entry, proposal=None) if entry.last_published else None})

    def edit(self, entry_id: str, answer: Excerpt, wordings: list[Excerpt] | None = None) -> str:
        """Publish it with this answer and, if given, these wordings. Unchanged text keeps its author and date."""
        entry = self._entry(entry_id)
        if wordings:
            # A form shows each wording on one line.
            known = {tuple(wording.text.split()): wording for wording in entry.wordings}
            distinct: dict[str, Wording] = {}
            for excerpt in wordings:
                distinct.setdefault(literal(excerpt.text), known.get(tuple(excerpt.text.split()), Wording((excerpt,))))
            entry = replace(entry, wordings=tuple(distinct.values()))
        shown = [entry.answer, entry.proposal.answer if entry.proposal else None]
        same = next((old for old in shown if old and old.text == answer.text), None)
        return self._commit({entry_id: self._vouched(entry, same or Answer((answer,), source=Source.ADMIN))})

    def confirm(self, entry_id: str) -> str:
        """ "Still true." """
        entry = self._entry(entry_id)
        if not entry.answer:
            raise Outdated
        return self._commit({entry_id: replace(self._vouched(entry, entry.answer), proposal=entry.proposal)})

    def merge(self, entry_id: str, into_id: str) -> str:
        """`into_id` keeps its answer, and gains the other's wordings, count and answers as history."""
        entry, into = self._entry(entry_id), self._entry(into_id)
        if entry_id == into_id:
            raise UserError("An entry cannot be merged with itself.")
        answers = [*into.history, *entry.history, *filter(None, [entry.answer if into.answer else None])]
        merged = replace(
            functools.reduce(with_wording, entry.wordings[:MAX_WORDINGS], into),
            times_asked=into.times_asked + entry.times_asked,
            last_asked=max(into.last_asked, entry.last_asked),
            answer=into.answer or entry.answer,
            confirmed=into.confirmed if into.answer else entry.confirmed,
            proposal=into.proposal or (None if into.answer else entry.proposal),
            history=tuple(sorted(answers, key=lambda answer: answer.time)),
        )
        return self._commit({into_id: merged, entry_id: None})

    def delete(self, entry_id: str) -> str:
        return self._commit({self._entry(entry_id).id: None})

    def undo(self, undo_id: str) -> None:
        undo, entries = self._group.undo.get(undo_id), self._group.faq.entries
        if not undo or any(_content(entries.get(id_)) != _content(entry) for id_, entry in undo.after.items()):
            raise Outdated
        self._apply(undo.before)
        del self._group.undo[undo_id]

    def _entry(self, entry_id: str) -> Entry:
        if entry_id not in self._group.faq.entries:
            raise Outdated
        return self._group.faq.entries[entry_id]

    def _vouched(self, entry: Entry, answer: Answer) -> Entry:
        answer = replace(answer, vouched=True, asking=answer.asking or entry.name)
        return replace(published(entry, answer), confirmed=self._now)

    def _commit(self, after: dict[str, Entry | None]) -> str:
        before = {entry_id: self._group.faq.entries.get(entry_id) for entry_id in after}
        self._apply(after)
        # From the entries' counter, which never repeats: a stale undo button must not undo a later action.
        self._group.faq.last_id += 1
        undo_id = str(self._group.faq.last_id)
        self._group.undo[undo_id] = Undo(self._now, before, after)
        for old in sorted(self._group.undo, key=int)[:-_UNDO_DEPTH]:
            del self._group.undo[old]
        return undo_id

    def _apply(self, entries: dict[str, Entry | None]) -> None:
        faq = self._group.faq
        for entry_id, entry in entries.items():
            if entry is None:
                faq.remove(entry_id)
                continue
            if entry.answer and not (entry_id in faq.entries and faq.entries[entry_id].last_published):
                self._group.count(self._now, entries=1)
            faq.put(entry)


def _content(entry: Entry | None) -> object:
    return entry and (entry.answer, entry.proposal)
