"""Whether to answer a question unasked: at once when sure, or with a hint when nobody has helped."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.chat.message import Message
from core.chat.turn import Turn
from core.faq.entry import Entry
from core.faq.refusals import is_refused
from core.group import RETENTION, Group, Mode
from core.group.reply import Reply
from core.learning.merging import count_asking
from core.learning.titles import wording_of
from core.loading import Models
from core.outcomes import Answered, Silent
from core.recognizer import Prediction
from core.replies import silence
from core.windows.asking import Asking
from core.windows.window import Window

# For the rest of a split question.
WAIT = timedelta(seconds=3)
_MAYBE_A_QUESTION = 0.1
_WORD_FOR_WORD = "asked word for word"


@dataclass(frozen=True)
class Manners:
    mode: Mode = Mode.AUTO
    hint_after: timedelta = timedelta(seconds=120)
    blocked_words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Found:
    entry: Entry | None
    reason: str
    sure: bool = False


def consider(
    group: Group, models: Models, asking: Asking, window: Window, manners: Manners, now: datetime, hint: bool = False
) -> Answered | Silent:
    """When the reply is due, and again as a `hint` if that first look found a likely entry."""
    question, asked_at = window.text, window.parts[-1].message.time
    found = _find(group, models, window)
    if (entry := found.entry) is None:
        return Silent(group.id, asking.id, question, found.reason)
    if is_refused(entry, models.matcher, question):
        group.put_asking(replace(asking, not_entry=entry.id))
        return Silent(group.id, asking.id, question, f"repeats “{entry.question}”, but this match was called wrong")
    if manners.mode is Mode.SURE and (hint or not found.sure):
        return Silent(group.id, asking.id, question, found.reason)
    if found.sure:
        entry = count_asking(group, models, entry, asking, wording_of(models.reader, window.parts))
    reason = silence.about_the_question(window, manners.mode, asked_at if hint else now)
    reason = reason or silence.about_the_entry(entry, manners.blocked_words, now)
    if not (reason or found.sure or hint):
        group.put_asking(replace(asking, hint_due=max(now, now - WAIT + manners.hint_after)))
        return Silent(group.id, asking.id, question, f"{found.reason}; a hint follows if nobody helps")
    if reason := reason or silence.about_the_moment(group, models, entry, asking.lane, window, now, hint):
        return Silent(group.id, asking.id, question, f"repeats “{entry.question}”, but {reason}")
    reply = Reply(
        asking=asking.id,
        entry=entry.id,
        lane=asking.lane,
        topic=window.head.message.topic,
        time=now,
        asker=window.head.member,
        question=question,
        spoken=manners.mode is not Mode.LISTEN,
        after=group.last_position,
        hint=hint,
        answer=entry.answer.text if entry.answer else "",
    )
    for expired in [key for key, old in group.replies.items() if now - old.time > RETENTION]:
        del group.replies[expired]
    group.replies[asking.id] = reply
    group.count(now, replies=reply.spoken and not hint, hints=reply.spoken and hint)
    return Answered(group.id, reply, entry, now if hint else asked_at, found.reason)


def repeats_word_for_word(group: Group, text: str) -> bool:
    known = group.faq.word_for_word(text)
    return bool(known and known.answer and known.answer.text != text)


def asks(group: Group, models: Models, text: str, prediction: Prediction) -> bool:
    """A few bare words ("驿站位置") may or may not ask. They do if they surely repeat a published question."""
    if prediction.is_question or prediction.worth < _MAYBE_A_QUESTION:
        return prediction.is_question
    return group.faq.match(models.matcher, text).sure is not None


def unasked_verdict(group: Group, models: Models, question: str, manners: Manners, now: datetime) -> tuple[bool, str]:
    """Whether this text would get a reply in a quiet group in auto mode, and why."""
    turn = Turn(Message(group=group.id, id="", time=now, sender="", text=question), question)
    prediction = models.recognizer.recognize(turn, [])
    if not (repeats_word_for_word(group, question) or asks(group, models, question, prediction)):
        return False, f"it does not read as a question ({prediction.question:.2f})"
    found = _find(group, models, Window(turn, [turn], [], []))
    if not found.entry:
        return False, found.reason
    if is_refused(found.entry, models.matcher, question):
        return False, "this match was called wrong"
    if reason := silence.about_the_entry(found.entry, manners.blocked_words, now):
        return False, reason
    return found.sure, found.reason if found.sure else f"{found.reason}; it would get a hint if nobody helped"


def _find(group: Group, models: Models, window: Window) -> _Found:
    if entry := group.faq.word_for_word(window.text):
        if entry.answer:
            return _Found(entry, _WORD_FOR_WORD, sure=True)
        if entry.proposal:
            return _Found(None, "its entry waits for review")
    before = [turn for turn in window.before if turn.id != window.parts[0].id]
    if not models.recognizer.recognize(replace(window.parts[0], text=window.text), before).stands_alone:
        return _Found(None, "it is not put to the group as a question that stands alone")
    matches = group.faq.match(models.matcher, window.text)
    entry = group.faq.entries[matches.likely.entry] if matches.likely else None
    return _Found(entry, matches.reason, matches.sure is not None)
