"""The buttons that act on an entry from a private chat. Each names what it saw, so a second press changes nothing."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from adapters.base import Button, Outgoing, Private
from bot.chat.answers import QUESTION_LENGTH
from bot.chat.curating import drop_entry
from bot.wording import say, shortened
from core.chat.text import Language
from core.faq.entry import Entry
from core.faq.freshness import doubt
from core.group import Group
from core.learning.curation import Curator, Outdated
from core.learning.offers import offered_to, set_apart

# Starts a message that asks for an answer.
PROMPT = "✏️"
_ANSWER_LENGTH = 1800


class Action(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    CONFIRM = "confirm"
    DELETE = "delete"
    SAME = "same"
    APART = "apart"
    OPEN = "open"
    ANSWER = "answer"
    FIX = "fix"
    UNDO = "undo"
    STOP = "stop"
    RESUME = "resume"


@dataclass(frozen=True, slots=True)
class Press:
    action: Action
    group: str
    # An entry's, or for UNDO an action's.
    id: str
    stamp: str

    @staticmethod
    def of(data: str) -> "Press | None":
        fields = data.split()
        return Press(Action(fields[0]), *fields[1:]) if len(fields) == 4 and fields[0] in list(Action) else None

    def button(self, language: Language, number: int = 0) -> Button:
        label = f"{number or ''} {say(language, f'button.{self.action}')}".strip()
        return Button(label, f"{self.action} {self.group} {self.id} {self.stamp}")


def entry_button(
    action: Action, group_id: str, entry: Entry, language: Language, number: int = 0, like: Entry | None = None
) -> Button:
    return Press(action, group_id, entry.id, _stamp(entry, like)).button(language, number)


def plain_button(action: Action, language: Language) -> Button:
    return Button(say(language, f"button.{action}"), action)


def carry_out(press: Press, chat: str, language: Language, now: datetime, group: Group) -> Outgoing:
    """Raises Outdated where it is done already, or the entry is no longer what was shown."""
    curator = Curator(group, now := group.local(now))
    if press.action is Action.UNDO:
        if press.id not in group.undo or _undo_stamp(group, press.id) != press.stamp:
            raise Outdated
        curator.undo(press.id)
        return Outgoing(chat=chat, text=say(language, "private.undone"))
    if press.action in (Action.SAME, Action.APART):
        return _settle_offer(press, chat, language, now, group)
    entry = curator.unchanged(press.id, press.stamp)
    match press.action:
        case Action.ANSWER | Action.FIX:
            lines = [f"{PROMPT} {say(language, 'private.reply_with_answer')}", *_in_full(entry, language)]
            return Outgoing(chat=chat, text="\n\n".join(lines), asks_for_reply=True)
        case Action.OPEN:
            row = tuple(
                entry_button(one, group.id, entry, language) for one in (Action.CONFIRM, Action.FIX, Action.DELETE)
            )
            return Outgoing(chat=chat, text="\n\n".join(_in_full(entry, language)), buttons=(row,))
        case Action.APPROVE:
            done, undo_id = "private.approved", curator.approve(entry.id)
        case Action.REJECT:
            done, undo_id = "private.rejected", curator.reject(entry.id)
        case Action.CONFIRM if doubt(entry, now):
            done, undo_id = "private.confirmed", curator.confirm(entry.id)
        case Action.DELETE:
            done, undo_id = "chat.dropped", drop_entry(group, entry, now)
        case _:
            raise Outdated
    return _report(group, entry, done, undo_id, chat, language)


def take_answer(press: Press, event: Private, language: Language, now: datetime, group: Group) -> Outgoing:
    """The reply to the prompt that `press` brought."""
    curator = Curator(group, group.local(now))
    entry = curator.unchanged(press.id, press.stamp)
    undo_id = curator.edit(entry.id, curator.typed(event.text, event.member, event.sender))
    return _report(group, entry, "chat.fixed" if entry.answer else "chat.saved", undo_id, event.chat, language)


def _settle_offer(press: Press, chat: str, language: Language, now: datetime, group: Group) -> Outgoing:
    entry = group.faq.entries.get(press.id)
    if entry is None or _stamp(entry, like := offered_to(group, entry)) != press.stamp:
        raise Outdated
    if press.action is Action.SAME:
        return _report(group, like, "private.merged", Curator(group, now).merge(entry.id, like.id), chat, language)
    return _report(group, entry, "private.set_apart", set_apart(group, entry, now), chat, language)


def _stamp(entry: Entry, like: Entry | None) -> str:
    return entry.stamp + (like.stamp[:6] if like else "")


def _in_full(entry: Entry, language: Language) -> list[str]:
    lines = [say(language, "review.question", text=shortened(entry.question, QUESTION_LENGTH * 3))]
    if entry.answer:
        lines.append(say(language, "review.current", text=shortened(entry.answer.text, _ANSWER_LENGTH)))
    return lines


def _report(group: Group, entry: Entry, done: str, undo_id: str, chat: str, language: Language) -> Outgoing:
    text = say(language, done, question=shortened(entry.question, QUESTION_LENGTH))
    if not undo_id:
        return Outgoing(chat=chat, text=text)
    undo = Press(Action.UNDO, group.id, undo_id, _undo_stamp(group, undo_id))
    return Outgoing(chat=chat, text=text, buttons=((undo.button(language),),))


def _undo_stamp(group: Group, undo_id: str) -> str:
    """Ids start again in a group that was deleted."""
    return str(int(group.undo[undo_id].time.timestamp()))
