"""Whether to answer a question unasked. Every rule here is a reason to stay silent."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.faq.entry import Entry, Excerpt, Wording
from core.faq.freshness import Doubt, staleness
from core.faq.literal import digest, literal
from core.group import RETENTION, Group, Mode
from core.group.reply import Reply
from core.learning.closed import counted, is_contested
from core.loading import Models
from core.outcomes import Answered, Silent
from core.ranker import Status
from core.recognizer import Reading
from core.windows.asking import Asking
from core.windows.window import Window

# For the rest of a split question.
WAIT = timedelta(seconds=3)
TOO_OLD = timedelta(minutes=5)
MAYBE_A_QUESTION = 0.15
_COOL_DOWN = timedelta(minutes=10)
_MAX_REPLIES_IN_COOL_DOWN = 6
_TURNS_IN_SIGHT = 5

_WORD_FOR_WORD = "asked word for word"
_STALE_REASONS = {
    Doubt.OLD: "the entry has gone 180 days unconfirmed",
    Doubt.DAY_PASSED: "the answer hangs on a day that has passed",
    Doubt.LATER_NOTICE: "a later notice covers the entry's subject",
}


def consider(
    group: Group, models: Models, asking: Asking, window: Window, mode: Mode, now: datetime
) -> Answered | Silent:
    question = window.text
    entry, why = _repeated_entry(group, models, question)
    if entry is None:
        return Silent(group.id, asking.id, question, why)
    if digest(literal(question)) in entry.refused and why != _WORD_FOR_WORD:
        group.put_asking(replace(asking, not_entry=entry.id))
    else:
        entry = counted(group, entry, asking, Wording(tuple(map(Excerpt.of, window.parts))))
    silence = (
        _about_the_question(window, mode, now)
        or _about_the_entry(entry, question, now)
        or _about_the_moment(group, models, entry, asking.lane, window, now)
    )
    if silence:
        return Silent(group.id, asking.id, question, f"repeats “{entry.question}”, but {silence}")
    reply = Reply(
        asking=asking.id,
        entry=entry.id,
        lane=asking.lane,
        topic=window.head.message.topic,
        time=now,
        asker=window.head.member,
        question=question,
        spoken=mode is not Mode.LISTEN,
        answer=entry.answer.text if entry.answer else "",
        after=group.last_position,
    )
    for expired in [key for key, old in group.replies.items() if now - old.time > RETENTION]:
        del group.replies[expired]
    group.replies[asking.id] = reply
    group.count(now, replies=reply.spoken)
    return Answered(group.id, reply, entry, window.parts[-1].message.time, why)


def asks(group: Group, models: Models, text: str, reading: Reading) -> bool:
    """A few bare words ("驿站位置") may or may not ask. They do if they surely repeat a published question."""
    if reading.is_question or reading.question < MAYBE_A_QUESTION:
        return reading.is_question
    return group.faq.match(models.matcher, text).sure is not None


def unasked_verdict(group: Group, models: Models, question: str, now: datetime) -> tuple[bool, str]:
    """Whether this text would get a reply in a quiet group in auto mode, and why."""
    entry, why = _repeated_entry(group, models, question)
    if why != _WORD_FOR_WORD and not asks(group, models, question, reading := models.recognizer.read([question])[0]):
        return False, f"it does not read as a question ({reading.question:.2f})"
    silence = _about_the_entry(entry, question, now) if entry else None
    return bool(entry and not silence), silence or why


def _repeated_entry(group: Group, models: Models, question: str) -> tuple[Entry | None, str]:
    if entry := group.faq.word_for_word(question):
        if entry.answer:
            return entry, _WORD_FOR_WORD
        if entry.proposal:
            return None, "its entry waits for review"
    matches = group.faq.match(models.matcher, question)
    return (group.faq.entries[matches.sure.entry] if matches.sure else None), matches.reason


def _about_the_question(window: Window, mode: Mode, now: datetime) -> str | None:
    if any(part.message.to_bot for part in window.parts):
        return "the bot was asked directly, and lists its closest entries"
    if mode is Mode.ASKED:
        return "the group is in asked mode"
    if now - window.parts[-1].message.time > TOO_OLD:
        return "the question is over 5 minutes old"
    if any(part.addressees for part in window.parts):
        return "it is put to a named member"
    return None


def _about_the_entry(entry: Entry, question: str, now: datetime) -> str | None:
    if digest(literal(question)) in entry.refused:
        return "this match was called wrong"
    if is_contested(entry):
        return "a newer answer waits for review"
    stale = staleness(entry, now)
    return _STALE_REASONS[stale] if stale else None


def _about_the_moment(
    group: Group, models: Models, entry: Entry, lane: str, window: Window, now: datetime
) -> str | None:
    lately = [reply for reply in group.replies.values() if abs(now - reply.time) < _COOL_DOWN]
    if any(reply.entry == entry.id for reply in lately):
        return "the bot gave it in the last 10 minutes"
    if len(lately) >= _MAX_REPLIES_IN_COOL_DOWN:
        return f"the bot has replied {_MAX_REPLIES_IN_COOL_DOWN} times in 10 minutes"
    in_sight = [turn_id for turn_id in group.recent[lane] if turn_id not in {part.id for part in window.parts}]
    answer = entry.answer.parts if entry.answer else ()
    if any(part.id in in_sight[-_TURNS_IN_SIGHT:] and now - part.time < _COOL_DOWN for part in answer):
        return "its answer is still in sight"
    others = [turn for turn in window.candidates if turn.text and turn.member != window.head.member]
    quoted = any(turn.message.reply_to in {part.id for part in window.parts} for turn in others)
    if quoted or (others and models.ranker.rank(window).status is not Status.DROPPED):
        return "a member has already answered"
    return None
