"""Polling Telegram and sending to it."""

import asyncio
import logging
import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from telegram import (
    Bot,
    ChatMember,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InputMediaPhoto,
    LinkPreviewOptions,
    ReplyParameters,
    Update,
    User,
)
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, InvalidToken, RetryAfter, TelegramError

from adapters.base import BotAdded, Button, Event, Finding, Moved, Outgoing, SendFailed
from adapters.connection import QUIET_SECONDS
from adapters.lookups import TIMEOUT_SECONDS, Lookup
from adapters.pacing import Pacer, Rate
from adapters.sending import Sender
from adapters.settings import TelegramSettings
from adapters.telegram.client import calling_client, file_url, polling_client, seconds_to_wait, secrets
from adapters.telegram.text import write_entities
from adapters.telegram.updates import DISMISS, WANTED_UPDATES, UpdateReader, is_present
from adapters.telegram.waiting import WaitingUpdates
from core.chat.events import Pinned
from core.chat.message import Kind, Media
from core.errors import UserError

CHAT_RATES = (Rate(1, 1), Rate(20, 60))
ACCOUNT_RATES = (Rate(25, 1),)
BATCH_SIZE = 100
# A reply held back for longer than this is out of place.
MAX_FLOOD_WAIT_SECONDS = 120
DEFAULT_MENU_LANGUAGE = "en"
PRIVACY_CURE = (
    "Make the bot an admin of the group, or send /setprivacy to @BotFather, choose Disable, "
    "then remove the bot from the group and add it again"
)
# In its place the library would take a path, and Telegram an address.
_FILE_ID = re.compile(r"[A-Za-z0-9_-]{20,}")

log = logging.getLogger(__name__)


class TelegramAdapter(Sender):
    name = "telegram"
    pictures_a_message = 10

    def __init__(self, settings: TelegramSettings, commands: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__(secrets(settings), Pacer(CHAT_RATES, ACCOUNT_RATES))
        self._groups = settings.groups
        self._commands = commands
        self._polling = polling_client(settings)
        self._bot = Bot(
            settings.token.get_secret_value(),
            base_url=settings.base_url,
            base_file_url=file_url(settings),
            request=calling_client(settings),
            get_updates_request=self._polling,
        )
        self._admins: Lookup[str, frozenset[str]] = Lookup("the admins of", self._fetch_admins, frozenset())
        self._own_standing: Lookup[str, ChatMember | None] = Lookup("the bot's rights in", self._fetch_standing, None)
        self._privacy_checked: set[str] = set()
        self._moves: list[Event] = []
        self._offset: int | None = None

    async def _listen(self) -> AsyncGenerator[Sequence[Event]]:
        """The library's Updater confirms updates before they are handled, so this polls by itself."""
        me = await self._bot.get_me()
        await self._publish_menu()
        reader, waiting = UpdateReader(me), WaitingUpdates(partial(self._prepare, me))
        async with self._polling:
            with closing(waiting):
                wait = 0
                while True:
                    updates = await self._poll(wait)
                    self._report(Finding(True, f"connected as @{me.username}"))
                    if batch := await self._read(await waiting.take(updates), reader):
                        yield batch
                    self._offset = waiting.offset or self._offset
                    if len(updates) < BATCH_SIZE:
                        yield []
                    wait = QUIET_SECONDS if len(updates) < BATCH_SIZE else 0

    async def _poll(self, wait: int) -> Sequence[Update]:
        while True:
            try:
                return await self._bot.get_updates(self._offset, BATCH_SIZE, wait, WANTED_UPDATES)
            except RetryAfter as error:
                self._report(Finding(False, "waiting out Telegram's flood control"))
                await asyncio.sleep(seconds_to_wait(error))

    async def _prepare(self, me: User, group: str, members_changed: bool) -> frozenset[str]:
        if members_changed:
            self._admins.forget(group)
            self._own_standing.forget(group)
        admins, _ = await asyncio.gather(self._admins_of(group), self._warn_if_hidden(group, me))
        return admins

    async def _read(self, updates: Sequence[tuple[Update, frozenset[str]]], reader: UpdateReader) -> list[Event]:
        presses = (update.callback_query for update, _ in updates)
        await asyncio.gather(*(self._acknowledge(press.id) for press in presses if press))
        events, self._moves = [*self._moves, *reader.events(updates)], []
        added = dict.fromkeys(event.group for event in events if isinstance(event, BotAdded))
        pins = await asyncio.gather(*(self._latest_pin(group, reader) for group in added))
        return [*events, *(pin for found in pins for pin in found)]

    async def _latest_pin(self, group: str, reader: UpdateReader) -> list[Pinned]:
        """Telegram does not say who pinned it, but where members may not, an admin did."""
        with suppress(TelegramError, TimeoutError):
            chat = await asyncio.wait_for(self._bot.get_chat(group), TIMEOUT_SECONDS)
            by_admin = bool(chat.permissions and not chat.permissions.can_pin_messages)
            return reader.pin(chat.pinned_message, await self._admins_of(group), by_admin)
        return []

    async def _acknowledge(self, press: str) -> None:
        """Stops the button's spinner. Telegram refuses this for an old press."""
        with suppress(TelegramError):
            await self._bot.answer_callback_query(press)

    async def _publish_menu(self) -> None:
        try:
            for language, commands in self._commands.items():
                code = None if language == DEFAULT_MENU_LANGUAGE else language
                await self._bot.set_my_commands(commands, language_code=code)
        except TelegramError as error:
            log.warning("telegram: could not set the command menu (%s)", self._reason(error))
        else:
            self._commands = {}

    async def _warn_if_hidden(self, group: str, me: User) -> None:
        if me.can_read_all_group_messages or group in self._privacy_checked:
            return
        if (standing := await self._own_standing.get(group)) and not is_present(standing):
            return
        if not standing or standing.status != ChatMember.ADMINISTRATOR:
            self._privacy_checked.add(group)
            log.warning("telegram: privacy mode hides the messages of group %s. %s", group, PRIVACY_CURE)

    async def _send_text(self, message: Outgoing) -> str | None:
        try:
            async with self._pacer.turn(message.chat):
                return await self._send_with_retry(message)
        except ChatMigrated as error:
            self._moves.append(Moved(message.chat, str(error.new_chat_id)))
            await self._send_text(replace(message, chat=str(error.new_chat_id), reply_to=None))
            return None
        except TelegramError as error:
            raise SendFailed(self._reason(error)) from None

    async def _send_with_retry(self, message: Outgoing) -> str:
        """Only a 429 is tried again, as only then is it sure that nothing arrived."""
        text, entities = write_entities(message.text)
        buttons = (*message.buttons, (Button(message.dismiss_label, DISMISS),)) if message.dismiss_label else None
        rows = [
            [InlineKeyboardButton(one.label, callback_data=one.data) for one in row]
            for row in buttons or message.buttons
        ]
        markup = ForceReply() if message.asks_for_reply else InlineKeyboardMarkup(rows) if rows else None
        waited = 0.0
        while True:
            try:
                sent = await self._bot.send_message(
                    message.chat,
                    text,
                    entities=entities or None,
                    reply_markup=markup,
                    link_preview_options=LinkPreviewOptions(is_disabled=True),
                    **_placement(message),
                )
                return str(sent.message_id)
            except RetryAfter as error:
                waited += seconds_to_wait(error)
                if waited > MAX_FLOOD_WAIT_SECONDS:
                    raise
                await asyncio.sleep(seconds_to_wait(error))

    async def _send_media(self, message: Outgoing, parcel: Sequence[Media]) -> list[str]:
        handles, place = [self._handle(media) for media in parcel], _placement(message)
        if parcel[0].kind is Kind.LOCATION:
            latitude, longitude = map(float, handles[0].split(","))
            sent = [await self._bot.send_location(message.chat, latitude, longitude, **place)]
        elif not all(map(_FILE_ID.fullmatch, handles)):
            sent = []
        elif parcel[0].kind is Kind.FILE:
            sent = [await self._bot.send_document(message.chat, handles[0], **place)]
        elif len(handles) == 1:
            sent = [await self._bot.send_photo(message.chat, handles[0], **place)]
        else:
            sent = list(await self._bot.send_media_group(message.chat, list(map(InputMediaPhoto, handles)), **place))
        return [str(one.message_id) for one in sent]

    async def _delete(self, chat: str, message_id: str) -> None:
        await self._bot.delete_message(chat, int(message_id))

    async def _download(self, handle: str, limit_bytes: int) -> bytes | None:
        file = await self._bot.get_file(handle)
        return bytes(await file.download_as_bytearray()) if (file.file_size or 0) <= limit_bytes else None

    async def is_admin(self, group: str, member: str) -> bool:
        return member in await self._admins_of(group)

    async def current_admins(self, group: str) -> frozenset[str] | None:
        """Past the cache, since a bot that is no admin is not told of a demotion."""
        with suppress(TelegramError, TimeoutError):
            return await asyncio.wait_for(self._fetch_admins(group), TIMEOUT_SECONDS)
        return None

    async def is_member(self, group: str, member: str) -> bool:
        with suppress(TelegramError, TimeoutError):
            return is_present(await asyncio.wait_for(self._bot.get_chat_member(group, int(member)), TIMEOUT_SECONDS))
        return False

    async def _admins_of(self, group: str) -> frozenset[str]:
        """An anonymous admin writes as the group itself."""
        return await self._admins.get(group) | {group}

    async def _fetch_admins(self, group: str) -> frozenset[str]:
        return frozenset(str(admin.user.id) for admin in await self._bot.get_chat_administrators(group))

    async def _fetch_standing(self, group: str) -> ChatMember:
        return await self._bot.get_chat_member(group, self._bot.id)

    async def _findings(self) -> list[Finding]:
        """The Bot API cannot list a bot's groups, so only the listed ones are tried."""
        me = await self._bot.get_me()
        findings = [Finding(True, f"connected as @{me.username}")]
        if (await self._bot.get_webhook_info()).url:
            findings.append(Finding(False, "a webhook takes this bot's messages. Remove it, or make a new bot"))
        if not self._groups and not me.can_read_all_group_messages:
            findings.append(Finding(False, f"privacy mode hides ordinary messages from the bot. {PRIVACY_CURE}"))
        return findings + [await self._group_finding(group, me) for group in self._groups]

    async def _group_finding(self, group: str, me: User) -> Finding:
        absent = Finding(False, f"the bot is not in group {group}. Add it, or mend the id in telegram.groups")
        try:
            standing = await self._fetch_standing(group)
        except ChatMigrated as error:
            return Finding(False, f"group {group} is now {error.new_chat_id}. Put that id in telegram.groups")
        except (BadRequest, Forbidden):
            return absent
        if not is_present(standing):
            return absent
        if me.can_read_all_group_messages or standing.status == ChatMember.ADMINISTRATOR:
            return Finding(True, f"reads group {group}")
        return Finding(False, f"privacy mode hides the messages of group {group}. {PRIVACY_CURE}")

    def _trouble(self, error: Exception) -> str:
        if isinstance(error, InvalidToken):
            raise UserError("Telegram rejected telegram.token. Copy the bot's token from @BotFather again")
        if isinstance(error, Conflict):
            return "another program or a webhook is reading this bot's messages. Stop it, or make a new bot"
        return f"cannot reach Telegram ({self._reason(error)}). Where it is blocked, set telegram.proxy"


def _placement(message: Outgoing) -> dict[str, Any]:
    """Only a forum's topic can be named. Among comments, the reply alone finds the thread."""
    reply = ReplyParameters(int(message.reply_to), allow_sending_without_reply=True) if message.reply_to else None
    return {"message_thread_id": int(message.topic) if message.topic.isdecimal() else None, "reply_parameters": reply}
