"""How a closed question joins the FAQ: merging repeats, and what must wait for review."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.chat.events import Imported
from core.faq.entry import MAX_WORDINGS, Answer, Entry, Excerpt, Hold, Proposal, Source, Wording
from core.faq.freshness import good_until
from core.faq.hazards import contacts, is_sensitive
from core.faq.literal import literal
from core.group import Group
from core.learning.notices import say_the_same
from core.matcher import Matcher
from core.ranker import Status, Verdict
from core.windows.asking import Asking
from core.windows.window import Window

NEWCOMER_PERIOD = timedelta(days=1)
_MAX_HISTORY = 20
_CONTEXT_BEFORE = 3
# P(the same question) from which a second entry with another contact looks like a way round the review.
_RIVAL = 0.5

HOLD_REASONS = {
    Hold.UNSURE: "the ranker is not sure",
    Hold.SENSITIVE: "it holds a card number, a key or a piped download",
    Hold.OWN_CONTACT: "a link or contact answers its author's own question",
    Hold.NEWCOMER_CONTACT: "a link or contact comes from a member who just joined",
    Hold.CHANGES_CONTACT: "it changes a link or contact",
    Hold.REPLACES_ADMIN: "it would replace what an admin wrote or approved",
    Hold.DISPUTED: "this answer was called wrong",
}


def is_contested(entry: Entry) -> bool:
    """Whether a sure newer answer waits for review, so that the published one may be out of date."""
    return bool(entry.answer and not entry.answer.vouched and entry.proposal and entry.proposal.hold is not Hold.UNSURE)


def hazard(group: Group, wording: Wording, answer: Answer) -> Hold | None:
    """What keeps this pair from being published unreviewed."""
    unchecked = [part for part in answer.parts if not part.from_admin]
    question = " ".join(part.text for part in wording.parts if not part.from_admin)
    if is_sensitive(question) or is_sensitive(" ".join(part.text for part in unchecked)):
        return Hold.SENSITIVE
    if not contacts(" ".join(part.text for part in unchecked)):
        return None
    if any(part.member == wording.parts[0].member for part in unchecked):
        return Hold.OWN_CONTACT
    for part in unchecked:
        joined = group.member(part.member, part.sender).joined
        if joined and part.time - joined < NEWCOMER_PERIOD:
            return Hold.NEWCOMER_CONTACT
    return None


def published(entry: Entry, answer: Answer) -> Entry:
    """The entry with `answer` taking over."""
    earlier = [*entry.history, entry.answer] if entry.answer else entry.history
    history = tuple(old for old in earlier if old.parts != answer.parts)[-_MAX_HISTORY:]
    return replace(
        entry, answer=answer, proposal=None, history=history, confirmed=answer.time, refused=(), objectors=()
    )


def with_wording(entry: Entry, wording: Wording) -> Entry:
    known = literal(wording.text) in {literal(other.text) for other in entry.wordings}
    if known or len(entry.wordings) >= MAX_WORDINGS or is_sensitive(wording.text):
        return entry
    return replace(entry, wordings=(*entry.wordings, wording))


def entry_asked_by(group: Group, matcher: Matcher, asking: Asking, question: str) -> Entry | None:
    """The entry that this question repeats, by the judgement that replies use."""
    faq = group.faq
    if known := faq.entries.get(asking.entry) or faq.word_for_word(question):
        return known
    sure = faq.match(matcher, question).sure or faq.match(matcher, question, published=False).sure
    return faq.entries[sure.entry] if sure and sure.entry != asking.not_entry else None


def counted(group: Group, entry: Entry | None, asking: Asking, wording: Wording) -> Entry:
    """The entry, new if need be, with this asking counted in it once."""
    if entry is None:
        entry = Entry("", (wording,), asking.time)
    elif entry.id != asking.entry:
        last_asked = max(entry.last_asked, asking.time)
        entry = replace(with_wording(entry, wording), times_asked=entry.times_asked + 1, last_asked=last_asked)
    entry = group.faq.put(entry)
    group.put_asking(replace(asking, entry=entry.id))
    return entry


def learn(group: Group, matcher: Matcher, asking: Asking, window: Window, verdict: Verdict) -> tuple[Status, str]:
    """Take in a closed question. Returns what became of it, and why."""
    wording = Wording(tuple(map(Excerpt.of, window.parts)))
    answered = bool(verdict.answer) and verdict.status is not Status.DROPPED
    if not answered:
        if asking.entry:
            return Status.DROPPED, "a repeat with no new answer"
        if not verdict.worth_keeping or is_sensitive(wording.text):
            return Status.DROPPED, "not a question that others will ask"
        counted(group, entry_asked_by(group, matcher, asking, wording.text), asking, wording)
        return Status.DROPPED, "no good answer"

    entry = counted(group, entry_asked_by(group, matcher, asking, wording.text), asking, wording)
    parts = tuple(Excerpt.of(turn) for turn in window.candidates if turn.id in verdict.answer)
    answer = Answer(parts, asking.id, confidence=verdict.confidence, vouched=all(part.from_admin for part in parts))
    sure = verdict.status is Status.PUBLISHED
    if entry.answer and (reason := _merge_with_published(group, entry, entry.answer, answer, sure)):
        return (Status.PUBLISHED if sure else Status.DROPPED), reason

    hold = Hold.UNSURE
    if sure:
        if not (found := hazard(group, wording, answer) or _conflict(group, matcher, entry, answer)):
            _publish(group, entry, wording, answer)
            return Status.PUBLISHED, "takes over from an older answer" if entry.answer else "surely answered"
        hold = found
    waiting = entry.proposal
    if sure or not waiting or (waiting.hold is Hold.UNSURE and waiting.answer.confidence <= answer.confidence):
        chat = [*window.before[-_CONTEXT_BEFORE:], *window.parts, *window.candidates]
        in_order = sorted({turn.id: turn for turn in chat}.values(), key=lambda turn: group.turns[turn.id].position)
        context = tuple(Excerpt.of(turn) for turn in in_order if turn.text)
        group.faq.put(
            replace(entry, proposal=Proposal(answer, hold, context, tuple(id_ for id_, _ in verdict.ranking)))
        )
    return Status.REVIEW, HOLD_REASONS[hold]


def _merge_with_published(group: Group, entry: Entry, current: Answer, answer: Answer, sure: bool) -> str | None:
    """Deals with an answer that brings nothing new."""
    if answer.time < current.time:
        if sure and not is_sensitive(answer.text) and not say_the_same(current.text, answer.text):
            history = sorted((*entry.history, answer), key=lambda old: old.time)[-_MAX_HISTORY:]
            group.faq.put(replace(entry, history=tuple(history)))
        return "older than the entry's answer"
    if say_the_same(current.text, answer.text) and not good_until(entry.question, answer):
        vouched = replace(current, vouched=current.vouched or answer.vouched)
        group.faq.put(replace(entry, answer=vouched, confirmed=max(entry.confirmed or answer.time, answer.time)))
        return "confirms the entry's answer"
    return None


def _conflict(group: Group, matcher: Matcher, entry: Entry, answer: Answer) -> Hold | None:
    if answer.vouched:
        return None
    if earlier := entry.last_published:
        if earlier.vouched:
            return Hold.REPLACES_ADMIN
        if contacts(earlier.text) != contacts(answer.text):
            return Hold.CHANGES_CONTACT
        if entry.proposal and entry.proposal.hold is Hold.DISPUTED and say_the_same(earlier.text, answer.text):
            return Hold.DISPUTED
    elif new_contacts := contacts(answer.text):
        for match in group.faq.match(matcher, entry.question).closest:
            rival = group.faq.entries[match.entry].answer
            if match.same >= _RIVAL and rival and contacts(rival.text) not in (frozenset(), new_contacts):
                return Hold.CHANGES_CONTACT
    return None


def _publish(group: Group, entry: Entry, wording: Wording, answer: Answer) -> None:
    if not entry.answer:
        group.count(answer.time, entries=1)
    if not entry.last_published:
        # The wording that got the answer is the one to show; those that only waited were never checked.
        others = (other for other in entry.wordings if literal(other.text) != literal(wording.text))
        entry = replace(entry, wordings=(wording, *(w for w in others if not is_sensitive(w.text)))[:MAX_WORDINGS])
    group.faq.put(published(entry, answer))


def take_imported(group: Group, imported: Imported, now: datetime) -> bool:
    """Publish a line of an FAQ file, as the operator's own. Returns whether it brought anything new."""
    excerpt = Excerpt(imported.answer, imported.time or now, sender=imported.author)
    answer = Answer((excerpt,), imported.id, Source.FILE, vouched=True)
    question, *others = (Wording((Excerpt(text, answer.time),)) for text in (imported.question, *imported.wordings))
    before = group.faq.word_for_word(imported.question)
    entry = before or Entry("", (question,), answer.time, imported.times_asked)
    known = {literal(wording.text) for wording in entry.wordings}
    entry = replace(entry, wordings=(*entry.wordings, *(w for w in others if literal(w.text) not in known)))
    if not (entry.answer and answer.text in {old.text for old in (entry.answer, *entry.history)}):
        group.count(answer.time, entries=not entry.answer)
        entry = replace(published(entry, answer), confirmed=now)
    if entry != before:
        group.faq.put(entry)
    return entry != before
