"""How a judged question joins the FAQ."""

from dataclasses import replace

from core.faq.entry import MAX_WORDINGS, Answer, Entry, Excerpt, Hold, Proposal, Wording
from core.faq.freshness import Doubt, good_until, staleness
from core.faq.hazards import is_sensitive
from core.faq.literal import literal
from core.faq.refusals import is_refused
from core.group import Group
from core.learning.answers import answer_from
from core.learning.corrections import revise
from core.learning.merging import count_asking, entry_asked_by
from core.learning.publishing import (
    DOUBTFUL,
    HOLD_REASONS,
    MAX_HISTORY,
    hold_for,
    may_be_shown,
    published,
    say_the_same,
    sent_to_review,
)
from core.learning.titles import clarity, wording_of
from core.loading import Models
from core.ranker import Status, Verdict
from core.windows.asking import Asking
from core.windows.window import Window

_CONTEXT_BEFORE = 3

Result = tuple[Status, str]


def learn(group: Group, models: Models, asking: Asking, window: Window, verdict: Verdict) -> Result:
    """Take in a question and its verdict, for the first time or again. Returns what became of it, and why."""
    if asking.judged is not None and asking.entry and asking.entry not in group.faq.entries:
        return Status.DROPPED, "its entry has been removed"
    if asking.answer:
        return _judge_again(group, models, asking, window, verdict)
    if not verdict.answer or verdict.status is Status.DROPPED:
        return _without_answer(group, models, asking, window, verdict)

    wording, sure = wording_of(models.reader, window.parts), verdict.status is Status.PUBLISHED
    answer = answer_from(models.reader, window.candidates, verdict.answer, asking.id, verdict.confidence)
    entry = entry_asked_by(group, models, asking, wording.text, answer.text)
    entry = count_asking(group, models, entry, asking, wording)
    if entry.answer and (reason := _merge_with_published(group, entry, entry.answer, answer, sure)):
        return (Status.PUBLISHED if sure else Status.DROPPED), reason
    if hold := hold_for(group, models, entry, wording, answer) if sure else Hold.UNSURE:
        _propose(group, entry, Proposal(answer, hold), window, verdict)
        return Status.REVIEW, HOLD_REASONS[hold]
    _publish(group, models, entry, wording, answer)
    group.put_asking(replace(group.askings[asking.id], answer=tuple(part.id for part in answer.parts)))
    return Status.PUBLISHED, "takes over from an older answer" if entry.answer else "surely answered"


def _without_answer(group: Group, models: Models, asking: Asking, window: Window, verdict: Verdict) -> Result:
    if asking.entry:
        return Status.DROPPED, "a repeat with no new answer"
    if not verdict.worth_keeping or not may_be_shown(models, wording := wording_of(models.reader, window.parts)):
        return Status.DROPPED, "not a question that others will ask"
    entry = count_asking(group, models, entry_asked_by(group, models, asking, wording.text), asking, wording)
    like = "" if entry.last_published else _likely_entry(group, models, asking, wording.text)
    if like in group.faq.entries and not is_refused(group.faq.entries[like], models.matcher, wording.text):
        group.faq.put(replace(entry, like=like))
    return Status.DROPPED, "no good answer"


def _likely_entry(group: Group, models: Models, asking: Asking, question: str) -> str:
    """The one that was hinted at, or one that is near enough to have been weighed for merging."""
    if reply := group.replies.get(asking.id):
        return reply.entry
    matcher = models.matcher
    likely = matcher.match(question, group.faq.index(matcher), matcher.thresholds.merged_near).likely
    return likely.entry if likely else ""


def _judge_again(group: Group, models: Models, asking: Asking, window: Window, verdict: Verdict) -> Result:
    """Its answer was published while the group was quiet, and more has been said since."""
    entry = group.faq.entries[asking.entry]
    if not entry.answer or tuple(part.id for part in entry.answer.parts) != asking.answer:
        return (Status.PUBLISHED if entry.answer else Status.DROPPED), "its answer has been changed since"
    is_doubted = verdict.status is Status.DROPPED or set(asking.answer).isdisjoint(verdict.answer)
    revised = revise(group, models, entry, window, verdict)
    if (
        is_doubted
        and not entry.answer.vouched
        and revised.answer
        and set(entry.answer.parts) <= set(revised.answer.parts)
    ):
        # With the whole window in view, it was no answer after all.
        revised = group.faq.put(sent_to_review(revised, Hold.UNSURE))
    entry = revised
    if not entry.answer:
        return Status.REVIEW, HOLD_REASONS[entry.proposal.hold if entry.proposal else Hold.UNSURE]
    group.put_asking(replace(group.askings[asking.id], answer=tuple(part.id for part in entry.answer.parts)))
    return Status.PUBLISHED, "surely answered"


def _merge_with_published(group: Group, entry: Entry, current: Answer, answer: Answer, sure: bool) -> str | None:
    """Deals with an answer that brings nothing new."""
    is_same = say_the_same(current.text, answer.text) and not answer.shows_media
    if answer.time < current.time:
        if sure and not is_sensitive(answer.text) and not is_same:
            history = sorted({*entry.history, answer}, key=lambda old: old.time)[-MAX_HISTORY:]
            group.faq.put(replace(entry, history=tuple(history)))
        return "older than the entry's answer"
    if is_same and not good_until(entry.question, answer):
        # A member who repeats an old fact has not heard that it changed.
        if sure and (answer.vouched or staleness(entry, answer.time) is not Doubt.LATER_NOTICE):
            vouched = replace(current, vouched=current.vouched or answer.vouched)
            group.faq.put(replace(entry, answer=vouched, confirmed=max(entry.confirmed or answer.time, answer.time)))
        return "confirms the entry's answer"
    return None


def _propose(group: Group, entry: Entry, proposal: Proposal, window: Window, verdict: Verdict) -> None:
    """A doubtful answer takes the place only of one that is less sure."""
    waiting = entry.proposal
    outweighed = waiting and (waiting.hold is not Hold.UNSURE or waiting.answer.confidence > verdict.confidence)
    if proposal.hold in DOUBTFUL and outweighed:
        return
    chat = {turn.id: turn for turn in (*window.before[-_CONTEXT_BEFORE:], *window.parts, *window.candidates)}
    context = tuple(excerpt for excerpt in map(Excerpt.of, chat.values()) if excerpt.text)
    ranking = tuple(turn_id for turn_id, _ in verdict.ranking)
    group.faq.put(replace(entry, proposal=replace(proposal, context=context, ranking=ranking)))


def _publish(group: Group, models: Models, entry: Entry, wording: Wording, answer: Answer) -> None:
    if not entry.answer:
        group.count(answer.time, entries=1)
    shown, earlier = entry.wordings[0], entry.last_published
    # The wording that got the first answer is shown, until a clearer one gets an answer too.
    if not earlier or (not earlier.vouched and clarity(models.reader, wording) > clarity(models.reader, shown)):
        others = (other for other in entry.wordings if literal(other.text) != literal(wording.text))
        fit = (other for other in others if earlier or may_be_shown(models, other))
        entry = replace(entry, wordings=(wording, *fit)[:MAX_WORDINGS])
    group.faq.put(published(entry, answer))
