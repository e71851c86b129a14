"""Whether to answer a question unasked: at once when sure, or with a hint when nobody has helped."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.chat.message import Message
from core.chat.turn import Turn
from core.faq.entry import Entry
from core.faq.refusals import is_refused
from core.group import RETENTION, Group, Mode
from core.group.reply import Reply
from core.group.shared import is_shared
from core.learning.merging import count_asking
from core.learning.titles import wording_of
from core.loading import Models
from core.opinions import Opinions
from core.outcomes import Answered, Silent
from core.replies import silence
from core.replies.finding import asks, find, repeats_word_for_word
from core.replies.second_opinion import reconsidered_match
from core.windows.asking import Asking
from core.windows.window import Window

# For the rest of a split question.
WAIT = timedelta(seconds=3)


@dataclass(frozen=True)
class Manners:
    mode: Mode = Mode.AUTO
    hint_after: timedelta = timedelta(seconds=120)
    blocked_words: tuple[str, ...] = ()


def consider(
    group: Group,
    models: Models,
    asking: Asking,
    window: Window,
    manners: Manners,
    now: datetime,
    hint: bool = False,
    opinions: Opinions | None = None,
) -> Answered | Silent:
    """When the reply is due, and again as a `hint` if that first look found a likely entry."""
    question, asked_at = window.text, window.parts[-1].message.time
    found = find(group, models, window)
    # What only the LLM is sure of teaches the entry no wording.
    is_repeat, reason = found.sure, silence.about_the_question(window, manners.mode, asked_at if hint else now)

    def may_give(entry: Entry) -> bool:
        return not (
            is_refused(entry, models.matcher, question)
            or silence.about_the_entry(group, entry, manners.blocked_words, now)
            or silence.about_the_moment(group, models, entry, asking.lane, window, now, hint)
        )

    if opinions and not reason:
        found = reconsidered_match(group, models, opinions, window, found, may_give)
    if (entry := found.entry) is None:
        return Silent(group.id, asking.id, question, found.reason)
    if is_refused(entry, models.matcher, question):
        group.put_asking(replace(asking, not_entry=entry.id))
        return Silent(group.id, asking.id, question, f"repeats “{entry.question}”, but this match was called wrong")
    if manners.mode is Mode.SURE and (hint or not found.sure):
        return Silent(group.id, asking.id, question, found.reason)
    if is_repeat and not is_shared(entry.id):
        entry = count_asking(group, models, entry, asking, wording_of(models.reader, window.parts))
    reason = reason or silence.about_the_entry(group, entry, manners.blocked_words, now)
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
        answer=entry.answer.text if entry.answer and not is_shared(entry.id) else "",
    )
    for expired in [key for key, old in group.replies.items() if now - old.time > RETENTION]:
        del group.replies[expired]
    group.replies[asking.id] = reply
    group.count(now, replies=reply.spoken and not hint, hints=reply.spoken and hint)
    return Answered(group.id, reply, entry, now if hint else asked_at, found.reason)


def unasked_verdict(group: Group, models: Models, question: str, manners: Manners, now: datetime) -> tuple[bool, str]:
    """Whether this text would get a reply in a quiet group in auto mode, and why."""
    turn = Turn(Message(group=group.id, id="", time=now, sender="", text=question), question)
    prediction = models.recognizer.recognize(turn, [])
    if not (repeats_word_for_word(group, question) or asks(group, models, question, prediction)):
        return False, f"it does not read as a question ({prediction.question:.2f})"
    found = find(group, models, Window(turn, [turn], [], []))
    if not found.entry:
        return False, found.reason
    if is_refused(found.entry, models.matcher, question):
        return False, "this match was called wrong"
    if reason := silence.about_the_entry(group, found.entry, manners.blocked_words, now):
        return False, reason
    return found.sure, found.reason if found.sure else f"{found.reason}; it would get a hint if nobody helped"
