"""A message as the group may keep it, and what later events change about it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.chat.events import Banned, Edited, Joined, Pinned, Recalled
from core.chat.message import MAX_TEXT_LENGTH, Message
from core.chat.text import language_of
from core.chat.turn import Turn, make_turn
from core.faq.hazards import is_blocked
from core.group import RETENTION, Group, Member, member_key
from core.group.quotes import resolve_quote
from core.learning import notices, withdrawal
from core.learning.names import anonymous_question
from core.loading import Models
from core.recognizer import Prediction
from core.windows.timers import GIVE_UP
from core.windows.window import follows_on

# "/ask …" and "!faq …", but no path.
_TO_ANOTHER_BOT = re.compile(r"\s*(?:/[A-Za-z]\w{0,31}(?:@\w+)?|![A-Za-z]\w{0,31})(?:\s|$)")


def placed(group: Group, message: Message) -> Message:
    """With a reply link for its quote, and in the topic of what it replies to."""
    message = resolve_quote(group, message)
    quoted = None if message.topic else group.turn(message.reply_to)
    return replace(message, topic=quoted.message.topic) if quoted else message


def turns_before(group: Group, message: Message, lane: str) -> list[Turn]:
    """The lane's latest turns, without those that could be deleted while a window still looks back on them."""
    oldest = message.time - RETENTION + GIVE_UP
    return [turn for turn in group.turns_of(group.recent.get(lane, [])) if turn.message.time > oldest]


def kept_turn(group: Group, message: Message, before: Sequence[Turn], blocked_words: Sequence[str]) -> Turn:
    """Without its words, where they may not be kept."""
    member = group.member(message.member, message.sender)
    is_barred = len(message.text) > MAX_TEXT_LENGTH or is_blocked(message.text, blocked_words)
    if member.forgotten or member.ignored or is_barred:
        return withdrawal.blank_turn(message, anonymous=member.forgotten)
    return make_turn(message, before)


def is_for_another_bot(turn: Turn) -> bool:
    return bool(_TO_ANOTHER_BOT.match(turn.text))


def add_turn(group: Group, models: Models, turn: Turn, lane: str, prediction: Prediction, importing: bool) -> Turn:
    """Returns it as it is kept."""
    if prediction.is_question or prediction.continues:
        turn = _as_question(models, turn)
    group.add_turn(turn, lane)
    profile = group.profile
    name = (profile.name if importing else "") or turn.message.group_name or profile.name
    language = language_of(turn.text) if prediction.is_question else profile.language
    if (name, language) != (profile.name, profile.language):
        group.profile = replace(profile, name=name, language=language)
    return turn


def lead_in(group: Group, models: Models, head: Turn, before: Sequence[Turn], prediction: Prediction) -> list[Turn]:
    """The statement just before a question that the question goes on from."""
    if not (prediction.continues and before and follows_on(before[-1], head)) or group.turns[before[-1].id].asking:
        return []
    first = _as_question(models, before[-1])
    group.replace_turn(first)
    return [first]


def take_change(
    group: Group,
    models: Models,
    event: Edited | Pinned | Recalled | Banned | Joined,
    lanes: str,
    blocked: Sequence[str],
) -> None:
    match event:
        case Edited(message=message):
            _take_edit(group, models, message, turns_before(group, message, lanes + message.topic), blocked)
        case Pinned():
            _take_pin(group, models, event, blocked)
        case Recalled(message_id=recalled):
            withdrawal.erase(group, lambda excerpt: excerpt.id == recalled)
        case Banned():
            withdrawal.withdraw_author(group, event.member)
        case Joined():
            for key in (member_key(event.member), member_key(event.member, event.member)):
                group.members[key] = replace(group.members.get(key, Member()), joined=event.time)


def _as_question(models: Models, turn: Turn) -> Turn:
    return replace(turn, text=anonymous_question(models.reader, turn.text, turn.message.sender))


def _take_edit(group: Group, models: Models, message: Message, before: Sequence[Turn], blocked: Sequence[str]) -> None:
    stored = group.turns.get(message.id)
    if stored and stored.turn.message.text == message.text:
        return
    if stored:
        message = replace(message, time=stored.turn.message.time, reply_to=stored.turn.message.reply_to)
    turn, taught = kept_turn(group, message, before, blocked), notices.taught_by(group, message.id)
    if turn.text and (stored.asking if stored else not taught and models.recognizer.recognize(turn, []).is_question):
        turn = _as_question(models, turn)
    if stored:
        group.replace_turn(turn)
    if not turn.text:
        withdrawal.erase(group, lambda excerpt: excerpt.id == message.id)
    elif taught:
        notices.retake_notice(group, models, turn, taught, stored.turn.text if stored else "")
    else:
        withdrawal.apply_edit(group, models, turn)


def _take_pin(group: Group, models: Models, pin: Pinned, blocked_words: Sequence[str]) -> None:
    """Once a message, since a platform may report a pin again and an admin may have dropped what it taught."""
    if pin.key in group.seen:
        return
    group.seen[pin.key] = True
    turn = kept_turn(group, pin.message, [], blocked_words)
    is_taken = group.faq.answered_by(turn.id) or pin.message.from_bot
    if turn.text and not is_taken and not models.recognizer.recognize(turn, []).stands_alone:
        notices.take_notice(group, models, turn, pin.by_admin)
