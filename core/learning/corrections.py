"""A published answer that is added to, corrected, taken back or said to have failed."""

from dataclasses import replace

from core.chat.message import Message
from core.chat.turn import Turn, make_turn
from core.faq.entry import Entry, Excerpt, Hold, Proposal
from core.faq.hazards import contacts
from core.group import Group
from core.learning.answers import answer_from
from core.learning.publishing import hazard, published, sent_to_review, unfitness
from core.loading import Models
from core.ranker import Status, Verdict
from core.recognizer.inputs import Trait
from core.windows.window import Window, answered_at_once

_MAX_ANSWER_PARTS = 6


def heed_reply_to_answer(group: Group, models: Models, turn: Turn) -> None:
    """For a turn that quotes an entry's answer after its window has closed, however much later."""
    for entry in group.faq.answered_by(turn.message.reply_to or "") if turn.text else ():
        asking = group.askings.get(entry.name)
        if entry.answer and not (asking and asking.open) and entry.wordings[0].text != entry.answer.text:
            parts = [_turn(group, part) for part in entry.wordings[0].parts]
            answer = [_turn(group, part, parts[-1]) for part in entry.answer.parts]
            window = answered_at_once(Window(parts[0], parts, [], []), answer, turn)
            verdict = _by_its_words(models, turn, answer, models.ranker.rank(window))
            revise(group, models, entry, replace(window, candidates=[*answer, turn]), verdict)


def _by_its_words(models: Models, late: Turn, answer: list[Turn], verdict: Verdict) -> Verdict:
    """Out of its context, the ranker misses an author's retraction, and takes some additions for corrections."""
    undoes = models.reader.has(Trait.UNDOES, late.text)
    if undoes and any(part.id == late.message.reply_to and part.member == late.member for part in answer):
        return replace(verdict, undone=(*verdict.undone, late.message.reply_to or ""))
    is_added = verdict.status is Status.PUBLISHED and late.id in verdict.answer
    if is_added and not undoes and not models.reader.has(Trait.CHANGE, late.text):
        return replace(verdict, undone=())
    return verdict


def revise(group: Group, models: Models, entry: Entry, window: Window, verdict: Verdict) -> Entry:
    """Stores and returns the entry as a new verdict on its answer's window leaves it."""
    assert entry.answer
    old = [part.id for part in entry.answer.parts]
    standing = [part_id for part_id in old if part_id not in verdict.undone]
    added = [id_ for id_ in verdict.answer if id_ not in old] if verdict.status is Status.PUBLISHED else []
    is_undone = standing != old
    if entry.answer.vouched:
        admins = [turn for turn in window.candidates if turn.message.from_admin and turn.id not in old]
        added = [turn.id for turn in admins if turn.id in added]
        if is_undone and not (added or any(models.reader.has(Trait.UNDOES, turn.text) for turn in admins)):
            return group.faq.put(replace(entry, questioned=window.candidates[-1].message.time))
    if not (is_undone or (added and len(old) < _MAX_ANSWER_PARTS)):
        return entry
    if not added:
        return group.faq.put(sent_to_review(entry, Hold.CORRECTED))

    new = answer_from(models.reader, window.candidates, added, entry.name, verdict.confidence)
    kept = (part for part in entry.answer.parts if part.id in standing and part.id not in {p.id for p in new.parts})
    parts = tuple(sorted((*kept, *new.parts), key=lambda part: part.time))
    vouched = entry.answer.vouched and new.vouched
    answer = replace(new, parts=parts, vouched=vouched, passing=entry.answer.passing or new.passing)
    hold = hazard(group, entry.wordings[0], answer) or unfitness(models, entry.wordings[0], answer)
    if (
        not hold
        and not new.vouched
        and (contacts(new.text) - contacts(entry.answer.text) or (is_undone and new.shows_media))
    ):
        hold = Hold.CHANGES_CONTACT
    if is_undone:
        entry = sent_to_review(entry, Hold.CORRECTED)
    if hold:
        return group.faq.put(replace(entry, proposal=Proposal(answer, hold)))
    return group.faq.put(published(entry, answer) if is_undone else replace(entry, answer=answer))


def _turn(group: Group, excerpt: Excerpt, question: Turn | None = None) -> Turn:
    """The message itself may have been deleted by now, so it never counts."""
    message = Message(group=group.id, id=excerpt.id, time=excerpt.time, sender=excerpt.sender, sender_id=excerpt.member)
    return make_turn(replace(message, text=excerpt.text, reply_to=question.id if question else None), [])
