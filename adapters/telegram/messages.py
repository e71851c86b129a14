"""Telegram's messages as the core's."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

import telegram
from cachetools import LRUCache
from telegram import Chat, User

from adapters.base import COMMENTS
from adapters.sending import media_of
from adapters.telegram.rich import flattened
from adapters.telegram.text import Words, read_entities
from core.chat.commands import parse_command
from core.chat.message import Kind, Media, Message

_MAX_REMEMBERED = 50_000
_MAX_ALBUMS = 500

_ADDRESSED_COMMAND = re.compile(r"(/\w+)@([A-Za-z0-9_]+)")
# A message with none of these is a service message. An animation has `document` too, so the order counts.
_CONTENTS = {
    Kind.TEXT: ("text",),
    Kind.PHOTO: ("photo",),
    Kind.STICKER: ("sticker", "animation"),
    Kind.VOICE: ("voice", "audio"),
    Kind.VIDEO: ("video", "video_note"),
    Kind.FILE: ("document",),
    Kind.LOCATION: ("location",),
    Kind.OTHER: ("contact", "poll", "dice", "game", "story", "checklist", "paid_media"),
}


class MessageReader:
    def __init__(self, me: User) -> None:
        self._me = me
        self._username = me.username or ""
        # A mention gives only a username, and the core knows members by id.
        self._ids_by_username: LRUCache[str, str] = LRUCache(_MAX_REMEMBERED)
        # These two are by chat and message id. An album goes by the id of its first part.
        self._channel_posts: LRUCache[tuple[int, int | None], bool] = LRUCache(_MAX_REMEMBERED)
        self._album_ids: LRUCache[tuple[int, int], str] = LRUCache(_MAX_REMEMBERED)
        self._albums: LRUCache[tuple[int, str], dict[int, Message]] = LRUCache(_MAX_ALBUMS)

    def id_of(self, chat: int, message_id: int) -> str:
        return self._album_ids.get((chat, message_id), str(message_id))

    def read(self, message: telegram.Message, admins: Set[str]) -> Message | None:
        """For a part of an album, the whole album as far as it is known."""
        if not (part := self._read_one(message, admins)):
            return None
        if message.media_group_id:
            parts = self._albums.setdefault((message.chat.id, message.media_group_id), {})
            parts[message.message_id] = part
            whole = _merged(list(parts.values()))
            self._album_ids[message.chat.id, message.message_id] = whole.id
            return whole
        if (target := message.reply_to_message) and part.reply_to and parse_command(part.text):
            replied = self._read_one(target, admins)
            return replace(part, replied=replied and replace(replied, id=part.reply_to))
        return part

    def _read_one(self, message: telegram.Message, admins: Set[str]) -> Message | None:
        # Anonymous admins and channels share placeholder users, so the sender's chat comes first.
        sender, kind = message.sender_chat or message.from_user, _kind(message)
        if not sender or not kind or sender.id == self._me.id or not (words := self._words(message)):
            return None
        if sender.username:
            self._ids_by_username[sender.username.lower()] = str(sender.id)
        topic = self._topic(message)
        return Message(
            group=str(message.chat.id),
            group_name=message.chat.title or "",
            topic=topic,
            id=str(message.message_id),
            time=message.date,
            sender=(sender.full_name if isinstance(sender, User) else sender.title) or "",
            sender_id=str(sender.id),
            kind=kind,
            media=_media(message, kind),
            text=words.text,
            reply_to=self._replied_to(message),
            mentions=tuple(
                replace(mention, member=mention.member or self._ids_by_username.get(mention.text[1:].lower(), ""))
                for mention in words.mentions
            ),
            link=_link(message, topic),
            from_bot=_written_by_machine(message, sender),
            # An admin who forwards a message does not vouch for it.
            from_admin=str(sender.id) in admins and not message.forward_origin,
            to_bot=words.to_bot,
        )

    def _words(self, message: telegram.Message) -> Words | None:
        """None for another bot's command."""
        text, entities = message.text or message.caption or "", message.entities or message.caption_entities
        if venue := message.venue:
            text = f"{venue.title}\n{venue.address}"
        elif not text and (rich := message.api_kwargs.get("rich_message")):
            text, entities = flattened(rich)
        words = read_entities(text, entities, self._username)
        if not (command := _ADDRESSED_COMMAND.match(words.text)):
            return words
        is_ours = command[2].lower() == self._username.lower()
        return replace(words, text=command[1] + words.text[command.end() :], to_bot=True) if is_ours else None

    def _topic(self, message: telegram.Message) -> str:
        """A plain chain of replies has a thread id too, and is no conversation of its own."""
        for one in (message, message.reply_to_message):
            if one and one.is_automatic_forward:
                self._channel_posts[one.chat.id, one.message_id] = True
        if message.is_topic_message:
            return str(message.message_thread_id)
        is_comment = self._channel_posts.get((message.chat.id, message.message_thread_id))
        return f"{COMMENTS}{message.message_thread_id}" if is_comment else ""

    def _replied_to(self, message: telegram.Message) -> str | None:
        """In a topic or a comment thread, a message that replies to nothing carries the root."""
        target = message.reply_to_message
        if not target or target.forum_topic_created or target.is_automatic_forward:
            return None
        if message.is_topic_message and target.message_id == message.message_thread_id:
            return None
        if target.chat.id != message.chat.id:
            # From before the upgrade to a supergroup, where the same number is another message.
            return f"{target.chat.id}/{target.message_id}"
        return self.id_of(target.chat.id, target.message_id)


def _kind(message: telegram.Message) -> Kind | None:
    if message.api_kwargs.get("rich_message"):
        return Kind.TEXT
    if message.location and (message.location.live_period or message.edit_date):
        # Where a member is right now must not be repeated.
        return Kind.OTHER
    return next((kind for kind, names in _CONTENTS.items() if any(getattr(message, name) for name in names)), None)


def _media(message: telegram.Message, kind: Kind) -> tuple[Media, ...]:
    if kind is Kind.PHOTO:
        handle = max(message.photo, key=lambda size: size.width).file_id
    elif kind is Kind.FILE and message.document:
        handle = message.document.file_id
    elif kind is Kind.LOCATION and message.location:
        handle = f"{message.location.latitude},{message.location.longitude}"
    else:
        return ()
    return (media_of("telegram", kind, handle),)


def _merged(parts: Sequence[Message]) -> Message:
    return replace(
        parts[0],
        text="\n".join(dict.fromkeys(part.text for part in parts if part.text)),
        media=tuple(media for part in parts for media in part.media),
        mentions=tuple(mention for part in parts for mention in part.mentions),
        to_bot=any(part.to_bot for part in parts),
    )


def _link(message: telegram.Message, topic: str) -> str:
    """The library's own link names a thread for every reply, and in a form that a forum does not use."""
    chat = message.chat
    if chat.type != Chat.SUPERGROUP or message.message_id <= 0:
        return ""
    base = f"https://t.me/{chat.username or 'c/' + str(chat.id).removeprefix('-100')}"
    if topic.startswith(COMMENTS):
        return f"{base}/{message.message_id}?thread={topic.removeprefix(COMMENTS)}"
    return f"{base}/{topic}/{message.message_id}" if topic else f"{base}/{message.message_id}"


def _written_by_machine(message: telegram.Message, sender: User | Chat) -> bool:
    origin = message.forward_origin
    forwarded_from_bot = isinstance(origin, telegram.MessageOriginUser) and origin.sender_user.is_bot
    return bool(message.is_automatic_forward) or forwarded_from_bot or (isinstance(sender, User) and sender.is_bot)
