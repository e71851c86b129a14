"""A digest as a private message, with a row of buttons for each entry."""

from adapters.base import Button, Outgoing
from bot.chat.buttons import Action, entry_button, plain_button
from bot.chat.review import opening_data
from bot.digest import Digest
from bot.digest.text import Item, digest_text, sections
from bot.wording import say
from core.chat.text import Language


def digest_message(digest: Digest, chat: str, language: Language, stopped: bool = False) -> Outgoing:
    rows = [
        _buttons(digest.group, section.kind, item, language)
        for section in sections(digest, language)
        for item in section.items
    ]
    rows.append((plain_button(Action.RESUME if stopped else Action.STOP, language),))
    return Outgoing(chat=chat, text=digest_text(digest, language), buttons=tuple(rows))


def _buttons(group_id: str, kind: str, item: Item, language: Language) -> tuple[Button, ...]:
    """Nobody vouches by one tap for words that they have not seen, or replaces an answer that is not shown."""
    if kind == "review" and (item.entry.answer or not item.is_whole):
        return (Button(f"{item.number} {say(language, 'button.open')}", opening_data(group_id, item.entry.id)),)
    actions = {
        "review": (Action.APPROVE, Action.REJECT),
        "doubts": (Action.CONFIRM if item.is_whole else Action.OPEN, Action.FIX, Action.DELETE),
        "unanswered": (Action.ANSWER, Action.DELETE),
        "offers": (Action.SAME, Action.APART),
        "new": (Action.FIX, Action.DELETE),
    }[kind]
    return tuple(entry_button(action, group_id, item.entry, language, item.number, item.like) for action in actions)
