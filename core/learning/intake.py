"""A message as the group may keep it, and what an edit or a pin of one changes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.chat.events import Pinned
from core.chat.message import MAX_TEXT_LENGTH, Message
from core.chat.turn import Turn, make_turn
from core.faq.hazards import is_blocked
from core.group import Group
from core.learning import notices, withdrawal
from core.learning.names import anonymous_question
from core.loading import Models

# "/ask …" and "!faq …", but no path.
_TO_ANOTHER_BOT = re.compile(r"\s*(?:/[A-Za-z]\w{0,31}(?:@\w+)?|![A-Za-z]\w{0,31})(?:\s|$)")


def kept_turn(group: Group, message: Message, before: Sequence[Turn], blocked_words: Sequence[str]) -> Turn:
    """Without its words, where they may not be kept."""
    member = group.member(message.member, message.sender)
    is_barred = len(message.text) > MAX_TEXT_LENGTH or is_blocked(message.text, blocked_words)
    if member.forgotten or member.ignored or is_barred:
        return withdrawal.blank_turn(message, anonymous=member.forgotten)
    return make_turn(message, before)


def is_for_another_bot(turn: Turn) -> bool:
    return bool(_TO_ANOTHER_BOT.match(turn.text))


def as_question(models: Models, turn: Turn) -> Turn:
    return replace(turn, text=anonymous_question(models.reader, turn.text, turn.message.sender))


def take_edit(group: Group, models: Models, message: Message, before: Sequence[Turn], blocked: Sequence[str]) -> None:
    stored = group.turns.get(message.id)
    if stored and stored.turn.message.text == message.text:
        return
    if stored:
        message = replace(message, time=stored.turn.message.time, reply_to=stored.turn.message.reply_to)
    turn, taught = kept_turn(group, message, before, blocked), notices.taught_by(group, message.id)
    if turn.text and (stored.asking if stored else not taught and models.recognizer.recognize(turn, []).is_question):
        turn = as_question(models, turn)
    if stored:
        group.replace_turn(turn)
    if not turn.text:
        withdrawal.erase(group, lambda excerpt: excerpt.id == message.id)
    elif taught:
        notices.retake_notice(group, models, turn, taught)
    else:
        withdrawal.apply_edit(group, turn)


def take_pin(group: Group, models: Models, pin: Pinned, blocked_words: Sequence[str]) -> None:
    """Once a message, since a platform may report a pin again and an admin may have dropped what it taught."""
    if pin.key in group.seen:
        return
    group.seen[pin.key] = True
    turn = kept_turn(group, pin.message, [], blocked_words)
    is_taken = group.faq.answered_by(turn.id) or pin.message.from_bot
    if turn.text and not is_taken and not models.recognizer.recognize(turn, []).stands_alone:
        notices.take_notice(group, models, turn, pin.by_admin)
