"""Telegram's updates as events."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

import telegram
from telegram import Chat, ChatMember, ChatMemberUpdated, MessageReactionUpdated, ReactionType, Update, User

from adapters.base import BotAdded, BotRemoved, Event, Moved, Private
from adapters.connection import skipping_unreadable
from adapters.telegram.messages import MessageReader
from adapters.telegram.text import read_entities
from core.chat.events import Banned, Edited, Joined, Pinned, ThumbedDown, ThumbedUp
from core.chat.message import Kind, Message

WANTED_UPDATES = ("message", "edited_message", "message_reaction", "my_chat_member", "chat_member", "callback_query")
GROUP_TYPES = (Chat.GROUP, Chat.SUPERGROUP)
# The data of the button under a reply.
DISMISS = "dismiss"

_THUMBS: dict[str, type[ThumbedDown | ThumbedUp]] = {"👎": ThumbedDown, "👍": ThumbedUp}


class UpdateReader:
    def __init__(self, me: User) -> None:
        self._me = me
        self._messages = MessageReader(me)

    def events(self, updates: Sequence[tuple[Update, Set[str]]]) -> list[Event]:
        """Each update comes with the admins of its own chat."""
        events: list[Event] = []
        places: dict[tuple[str, str], int] = {}
        for update, admins in updates:
            with skipping_unreadable("telegram"):
                for event in self._read(update, admins):
                    if not (isinstance(event, Message) and update.message and update.message.media_group_id):
                        events.append(event)
                    elif (place := places.get((event.group, event.id))) is not None:
                        events[place] = event
                    elif event.id == str(update.message.message_id):
                        places[event.group, event.id] = len(events)
                        events.append(event)
                    else:
                        # The album's first part has been given out already.
                        events.append(Edited(event.group, update.message.date, event))
        return events

    def pin(self, message: object, admins: Set[str], by_admin: bool) -> list[Pinned]:
        """A pinned message that was deleted comes as a mere id."""
        pinned = self._messages.read(message, admins) if isinstance(message, telegram.Message) else None
        return [Pinned(pinned.group, pinned.time, pinned, by_admin)] if pinned else []

    def _read(self, update: Update, admins: Set[str]) -> Iterator[Event]:
        chat = update.effective_chat
        if chat and chat.type == Chat.PRIVATE:
            yield from _private(update, chat, self._me.username or "")
        elif not chat or chat.type not in GROUP_TYPES:
            return
        elif posted := update.message:
            yield from self._notices(posted)
            pinner = posted.sender_chat or posted.from_user
            for pin in self.pin(posted.pinned_message, admins, bool(pinner and str(pinner.id) in admins)):
                yield replace(pin, time=posted.date)
            if message := self._messages.read(posted, admins):
                yield message
        elif edited := update.edited_message:
            if (message := self._messages.read(edited, admins)) and message.kind != Kind.OTHER:
                yield Edited(message.group, edited.edit_date or edited.date, message)
        elif update.message_reaction:
            yield from self._reaction(update.message_reaction, admins)
        elif (press := update.callback_query) and press.message and press.data == DISMISS:
            member = str(press.from_user.id)
            # A press has no time of its own.
            yield ThumbedDown(str(chat.id), press.message.date, str(press.message.message_id), member, member in admins)
        elif change := update.my_chat_member or update.chat_member:
            yield from self._membership(change)

    def _reaction(self, change: MessageReactionUpdated, admins: Set[str]) -> Iterator[Event]:
        if actor := change.actor_chat or change.user:
            member, message_id = str(actor.id), self._messages.id_of(change.chat.id, change.message_id)
            for emoji in sorted((_emojis(change.new_reaction) - _emojis(change.old_reaction)) & _THUMBS.keys()):
                yield _THUMBS[emoji](str(change.chat.id), change.date, message_id, member, member in admins)

    def _notices(self, message: telegram.Message) -> Iterator[Event]:
        """Service messages: all that a bot which is no admin learns of joins and bans."""
        group = str(message.chat.id)
        if message.migrate_to_chat_id:
            yield Moved(group, str(message.migrate_to_chat_id))
        if message.migrate_from_chat_id:
            yield Moved(str(message.migrate_from_chat_id), group)
        for user in message.new_chat_members:
            if user.id == self._me.id:
                yield BotAdded(group, message.chat.title or "")
            else:
                yield Joined(group, message.date, str(user.id))
        if gone := message.left_chat_member:
            if gone.id == self._me.id:
                yield BotRemoved(group)
            elif message.from_user and message.from_user.id != gone.id:
                yield Banned(group, message.date, str(gone.id))

    def _membership(self, change: ChatMemberUpdated) -> Iterator[Event]:
        group, now = str(change.chat.id), change.new_chat_member
        came = is_present(now) and not is_present(change.old_chat_member)
        if now.user.id != self._me.id:
            if came:
                yield Joined(group, change.date, str(now.user.id))
            elif now.status == ChatMember.BANNED:
                yield Banned(group, change.date, str(now.user.id))
        elif came:
            yield BotAdded(group, change.chat.title or "")
        elif not is_present(now):
            yield BotRemoved(group)


def is_present(member: ChatMember) -> bool:
    if isinstance(member, telegram.ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


def _emojis(reactions: Sequence[ReactionType]) -> set[str]:
    return {one.emoji for one in reactions if isinstance(one, telegram.ReactionTypeEmoji)}


def _private(update: Update, chat: Chat, username: str) -> Iterator[Event]:
    if not (user := update.effective_user):
        return
    language = user.language_code or ""
    if (press := update.callback_query) and press.message and press.data:
        yield Private(str(chat.id), str(user.id), press.data, language, str(press.message.message_id))
    elif (message := update.message) and message.text:
        text = read_entities(message.text, message.entities, username).text
        typed = Private(str(chat.id), str(user.id), text, language, sender=user.full_name)
        target = message.reply_to_message
        yield replace(typed, reply_to=str(target.message_id), replied_text=target.text or "") if target else typed
