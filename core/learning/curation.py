"""What admins do to entries, from the chat or the web page. Each action can be undone."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from core.chat.message import MAX_TEXT_LENGTH
from core.errors import UserError
from core.faq.entry import Answer, Entry, Excerpt, Source, Wording
from core.faq.freshness import Doubt, staleness
from core.faq.hazards import is_sensitive
from core.faq.literal import literal
from core.faq.pictures import with_media_of
from core.group import Group
from core.learning import undoing
from core.learning.editing import reworded, same_text, with_passage
from core.learning.publishing import published


class Outdated(UserError):
    """The entry is gone, or is no longer what the admin was looking at."""

    def __init__(self) -> None:
        super().__init__("That entry has changed or is gone. Look at it again.")


class BadLength(UserError):
    def __init__(self) -> None:
        super().__init__(f"A question or an answer needs 1 to {MAX_TEXT_LENGTH:,} characters.")


class Curator:
    """Each action returns the id that undoes it, or "" where it changed nothing."""

    def __init__(self, group: Group, now: datetime) -> None:
        self._group = group
        self._now = now

    def typed(self, text: str, member: str = "", sender: str = "") -> Excerpt:
        if not 0 < len(text.strip()) <= MAX_TEXT_LENGTH:
            raise BadLength
        return Excerpt(text.strip(), self._now, member=member, sender=sender, from_admin=True)

    def unchanged(self, entry_id: str, stamp: str) -> Entry:
        if (entry := self._entry(entry_id)).stamp != stamp:
            raise Outdated
        return entry

    def add(self, question: Wording, answer: Answer, entry_id: str = "", others: Sequence[Excerpt] = ()) -> str:
        """Publish the pair: in the named entry, or in one with the same wording, or as a new one.

        `others` are further wordings.
        """
        faq = self._group.faq
        entry = faq.entries.get(entry_id) or faq.word_for_word(question.text)
        if entry is None:
            faq.last_id += 1
            entry = Entry(str(faq.last_id), (question,), self._now)
        entry = replace(entry, wordings=(*entry.wordings, *(Wording((other,)) for other in others)))
        return self._commit({entry.id: self._vouched(entry, answer)})

    def approve(self, entry_id: str, pick: str | None = None) -> str:
        """Publish the proposed answer, or the message `pick` from the chat around it."""
        return self._commit({entry_id: self._approved(self._entry(entry_id), pick)})

    def reject(self, entry_id: str) -> str:
        """Throw the proposal away. An entry that was never published goes with it."""
        return self._commit({entry_id: _rejected(self._entry(entry_id))})

    def review(self, stamps: Mapping[str, str], approve: bool) -> tuple[str, int]:
        """Approve or reject several entries as one action. Also returns how many had changed, and were left."""
        after: dict[str, Entry | None] = {}
        for entry_id, stamp in stamps.items():
            with suppress(Outdated):
                entry = self.unchanged(entry_id, stamp)
                after[entry_id] = self._approved(entry) if approve else _rejected(entry)
        return self._commit(after), len(stamps) - len(after)

    def edit(self, entry_id: str, answer: Excerpt, wordings: list[Excerpt] | None = None, held: bool = False) -> str:
        """Publish it with this answer and, if given, this question and other wordings.

        Unchanged text keeps its author and date. What waits beside a published answer goes on waiting, unless it is
        the `held` answer that was edited.
        """
        old = entry = self._entry(entry_id)
        if wordings:
            entry = reworded(entry, wordings[0], wordings[1:])
        if old.is_passage and entry.question == old.question and not same_text(old.wordings[0].text, answer.text):
            entry = with_passage(entry, answer)
        if wordings and not held and old.answer and same_text(old.answer.text, answer.text):
            # Mending a wording does not say that the answer is still true.
            return self._commit({entry_id: entry})
        proposed = old.proposal.answer if old.proposal else None
        same = next((one for one in (old.answer, proposed) if one and same_text(one.text, answer.text)), None)
        waiting = old.proposal if old.answer and not held and same is not proposed else None
        parts = with_media_of(proposed if held or not old.answer else old.answer, answer)
        entry = self._vouched(entry, same or Answer(parts, source=Source.ADMIN))
        return self._commit({entry_id: replace(entry, proposal=waiting)})

    def confirm(self, entry_id: str) -> str:
        """ "Still true." """
        entry = self._entry(entry_id)
        if not entry.answer:
            raise Outdated
        lasting = replace(entry.answer, lasting=entry.answer.lasting or staleness(entry, self._now) is Doubt.DAY_PASSED)
        return self._commit({entry_id: replace(self._vouched(entry, lasting), proposal=entry.proposal)})

    def merge(self, entry_id: str, into_id: str) -> str:
        """`into_id` keeps its answer, and gains the other's wordings, count and answers as history."""
        entry, into = self._entry(entry_id), self._entry(into_id)
        if entry_id == into_id:
            raise UserError("An entry cannot be merged with itself.")
        answers = [*into.history, *entry.history, *filter(None, [entry.answer if into.answer else None])]
        known = {literal(wording.text) for wording in into.wordings}
        gained = (w for w in entry.wordings if literal(w.text) not in known and not is_sensitive(w.text))
        merged = replace(
            into,
            wordings=(*into.wordings, *gained),
            times_asked=into.times_asked + entry.times_asked,
            last_asked=max(into.last_asked, entry.last_asked),
            answer=into.answer or entry.answer,
            confirmed=into.confirmed if into.answer else entry.confirmed,
            proposal=into.proposal or (None if into.answer and not entry.answer else entry.proposal),
            history=tuple(sorted(answers, key=lambda answer: answer.time)),
        )
        return self._commit({into_id: merged, entry_id: None})

    def delete(self, entry_id: str) -> str:
        return self._commit({self._entry(entry_id).id: None})

    def undo(self, undo_id: str) -> int:
        """Returns how many of its entries have changed since, and were left as they are."""
        undo = self._group.undo.get(undo_id)
        if not undo or not (restorable := undoing.undoable(self._group, undo)):
            raise Outdated
        undoing.take_back(self._group, undo_id)
        return len(undo.after) - len(restorable)

    def _entry(self, entry_id: str) -> Entry:
        if entry_id not in self._group.faq.entries:
            raise Outdated
        return self._group.faq.entries[entry_id]

    def _vouched(self, entry: Entry, answer: Answer) -> Entry:
        answer = replace(answer, vouched=True, asking=answer.asking or entry.name)
        return replace(published(entry, answer), confirmed=self._now)

    def _approved(self, entry: Entry, pick: str | None = None) -> Entry:
        if not entry.proposal:
            raise Outdated
        answer = entry.proposal.answer
        if pick is not None:
            answer = replace(answer, parts=tuple(excerpt for excerpt in entry.proposal.context if excerpt.id == pick))
        if not answer.parts:
            raise Outdated
        return self._vouched(entry, answer)

    def _commit(self, after: Mapping[str, Entry | None]) -> str:
        return undoing.commit(self._group, after, self._now)


def _rejected(entry: Entry) -> Entry | None:
    if not entry.proposal:
        raise Outdated
    return replace(entry, proposal=None) if entry.last_published else None
