"""The reasons to stay silent although an entry matches. Each function gives the first that holds."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from core.chat.turn import Turn
from core.faq.entry import Entry
from core.faq.freshness import Doubt, staleness
from core.faq.hazards import is_blocked, lacks_a_contact
from core.group import Group, Mode
from core.group.shared import is_shared
from core.learning.publishing import is_contested
from core.loading import Models
from core.recognizer.inputs import Trait
from core.windows.window import Window

TOO_OLD = timedelta(minutes=5)
_COOL_DOWN = timedelta(minutes=10)
_MAX_REPLIES, _MAX_HINTS = 6, 3
_TURNS_IN_SIGHT = 5
_TURNS_RANKED = 10
# P(an answer, by its words) from which a turn that is put to the asker is help, and no "me too".
_MEANT_AS_HELP = 0.1

_STALE_REASONS = {
    Doubt.OLD: "the entry has gone 180 days unconfirmed",
    Doubt.DAY_PASSED: "the answer hangs on a day that has passed",
    Doubt.LATER_NOTICE: "a later notice or remark says that it has changed",
}


def about_the_question(window: Window, mode: Mode, now: datetime) -> str | None:
    if any(part.message.to_bot for part in window.parts):
        return "the bot was asked directly, and lists its closest entries"
    if mode is Mode.ASKED:
        return "the group is in asked mode"
    if now - window.parts[-1].message.time > TOO_OLD:
        return "the question is over 5 minutes old"
    if any(part.addressees for part in window.parts):
        return "it is put to a named member"
    if lacks_a_contact(window.text):
        return "it hangs on a link or contact of its own"
    return None


def about_the_entry(group: Group, entry: Entry, blocked_words: Sequence[str], now: datetime) -> str | None:
    if is_contested(entry):
        return "a newer answer waits for review"
    if entry.answer and is_blocked(f"{entry.question}\n{entry.answer.text}", blocked_words):
        return "it holds a blocked word"
    if group.disputes(entry):
        return "this group has called its shared answer wrong"
    if is_shared(entry.id) and entry.answer and entry.answer.shows_media:
        return "its picture or file is not shared"
    stale = staleness(entry, now)
    return _STALE_REASONS[stale] if stale else None


def about_the_moment(
    group: Group, models: Models, entry: Entry, lane: str, window: Window, now: datetime, hint: bool
) -> str | None:
    lately = [reply for reply in group.replies.values() if abs(now - reply.time) < _COOL_DOWN]
    if any(reply.entry == entry.id for reply in lately):
        return "the bot gave it in the last 10 minutes"
    if len(lately) >= _MAX_REPLIES:
        return f"the bot has replied {_MAX_REPLIES} times in 10 minutes"
    if hint and sum(reply.hint for reply in lately) >= _MAX_HINTS:
        return f"the bot has given {_MAX_HINTS} hints in 10 minutes"
    in_sight = [turn_id for turn_id in group.recent[lane] if turn_id not in {part.id for part in window.parts}]
    answer = entry.answer.parts if entry.answer else ()
    if any(part.id in in_sight[-_TURNS_IN_SIGHT:] and now - part.time < _COOL_DOWN for part in answer):
        return "its answer is still in sight"
    return "a member has already answered, or begun to help" if is_helped(models, window) else None


def is_helped(models: Models, window: Window) -> bool:
    if not window.candidates:
        return False
    asker, parts = window.head.member, {part.id for part in window.parts}
    chat: list[Turn] = list(window.parts)
    for turn in window.candidates:
        is_put_to_asker = turn.message.reply_to in parts or asker in turn.addressees
        follows_asker = chat[-1].member == asker and not (turn.message.reply_to or turn.addressees)
        if turn.member != asker and (is_put_to_asker or follows_asker):
            prediction = models.recognizer.recognize(turn, chat)
            answers = not turn.text or models.reader.probability(Trait.ANSWERS, turn.text) >= _MEANT_AS_HELP
            if (prediction.is_question and not prediction.stands_alone) or (is_put_to_asker and answers):
                return True
        chat.append(turn)
    return models.ranker.rank(window.with_first(_TURNS_RANKED)).attempted
