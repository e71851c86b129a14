"""Telegram's updates as events."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

import telegram
from telegram import Chat, ChatMember, ChatMemberUpdated, MessageReactionUpdated, ReactionType, Update, User

from adapters.base import BotAdded, BotRemoved, Event, Moved, Private
from adapters.telegram.text import read_entities
from core.chat.events import Banned, Edited, Joined, ThumbedDown
from core.chat.message import Kind, Message

WANTED_UPDATES = ("message", "edited_message", "message_reaction", "my_chat_member", "chat_member", "callback_query")
GROUP_TYPES = (Chat.GROUP, Chat.SUPERGROUP)
_MAX_USERNAMES = 50_000

_ADDRESSED_COMMAND = re.compile(r"(/\w+)@([A-Za-z0-9_]+)")
# A message with none of these is a service message. An animation has `document` too, so the order counts.
_CONTENTS = {
    Kind.TEXT: ("text",),
    Kind.PHOTO: ("photo",),
    Kind.STICKER: ("sticker", "animation"),
    Kind.VOICE: ("voice", "audio"),
    Kind.VIDEO: ("video", "video_note"),
    Kind.FILE: ("document",),
    Kind.OTHER: ("location", "contact", "poll", "dice", "game", "story", "checklist", "paid_media"),
}


class UpdateReader:
    def __init__(self, me: User) -> None:
        self._me = me
        self._username = me.username or ""
        # A mention gives only a username, and the core knows members by id.
        self._ids_by_username: dict[str, str] = {}

    def events(self, update: Update, admins: Set[str]) -> Iterator[Event]:
        """`admins` are those of the update's own chat."""
        chat = update.effective_chat
        if chat and chat.type == Chat.PRIVATE:
            yield from _private(update, chat)
        elif not chat or chat.type not in GROUP_TYPES:
            return
        elif update.message:
            yield from self._notices(update.message)
            if message := self._message(update.message, admins):
                yield message
        elif edited := update.edited_message:
            if (message := self._message(edited, admins)) and message.kind != Kind.OTHER:
                yield Edited(message.group, edited.edit_date or edited.date, message)
        elif update.message_reaction:
            yield from _reaction(update.message_reaction, admins)
        elif change := update.my_chat_member or update.chat_member:
            yield from self._membership(change)

    def _message(self, message: telegram.Message, admins: Set[str]) -> Message | None:
        # Anonymous admins and channels share placeholder users, so the sender's chat comes first.
        sender = message.sender_chat or message.from_user
        kind = next((kind for kind, names in _CONTENTS.items() if any(getattr(message, n) for n in names)), None)
        if not sender or not kind or sender.id == self._me.id:
            return None
        self._remember(sender)
        entities = message.entities or message.caption_entities
        words = read_entities(message.text or message.caption or "", entities, self._username)
        if command := _ADDRESSED_COMMAND.match(words.text):
            if command[2].lower() != self._username.lower():
                return None
            words = replace(words, text=command[1] + words.text[command.end() :], to_bot=True)
        return Message(
            group=str(message.chat.id),
            group_name=message.chat.title or "",
            topic=str(message.message_thread_id) if message.is_topic_message else "",
            id=str(message.message_id),
            time=message.date,
            sender=(sender.full_name if isinstance(sender, User) else sender.title) or "",
            sender_id=str(sender.id),
            kind=kind,
            text=words.text,
            reply_to=_replied_to(message),
            mentions=tuple(
                replace(mention, member=mention.member or self._ids_by_username.get(mention.text[1:].lower(), ""))
                for mention in words.mentions
            ),
            link=message.link or "",
            from_bot=_written_by_machine(message, sender),
            # An admin who forwards a message does not vouch for it.
            from_admin=str(sender.id) in admins and not message.forward_origin,
            to_bot=words.to_bot,
        )

    def _remember(self, sender: User | Chat) -> None:
        if sender.username:
            self._ids_by_username[sender.username.lower()] = str(sender.id)
            if len(self._ids_by_username) > _MAX_USERNAMES:
                del self._ids_by_username[next(iter(self._ids_by_username))]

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


def _replied_to(message: telegram.Message) -> str | None:
    """In a topic or a comment thread, a message that replies to nothing carries the root."""
    target = message.reply_to_message
    if not target or target.forum_topic_created or target.is_automatic_forward:
        return None
    if message.is_topic_message and target.message_id == message.message_thread_id:
        return None
    return str(target.message_id)


def _written_by_machine(message: telegram.Message, sender: User | Chat) -> bool:
    origin = message.forward_origin
    forwarded_from_bot = isinstance(origin, telegram.MessageOriginUser) and origin.sender_user.is_bot
    return bool(message.is_automatic_forward) or forwarded_from_bot or (isinstance(sender, User) and sender.is_bot)


def _reaction(change: MessageReactionUpdated, admins: Set[str]) -> Iterator[Event]:
    def thumbs_down(reactions: Sequence[ReactionType]) -> bool:
        return any(isinstance(one, telegram.ReactionTypeEmoji) and one.emoji == "👎" for one in reactions)

    actor = change.actor_chat or change.user
    if actor and thumbs_down(change.new_reaction) and not thumbs_down(change.old_reaction):
        member = str(actor.id)
        yield ThumbedDown(str(change.chat.id), change.date, str(change.message_id), member, member in admins)


def _private(update: Update, chat: Chat) -> Iterator[Event]:
    if not (user := update.effective_user):
        return
    language = user.language_code or ""
    if (press := update.callback_query) and press.message and press.data:
        yield Private(str(chat.id), str(user.id), press.data, language, str(press.message.message_id))
    elif update.message and update.message.text:
        yield Private(str(chat.id), str(user.id), update.message.text, language)
