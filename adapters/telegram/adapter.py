"""Polling Telegram and sending to it."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from telegram import (
    Bot,
    ChatMember,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    ReplyParameters,
    Update,
    User,
)
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, InvalidToken, RetryAfter, TelegramError

from adapters.base import Event, Finding, Moved, Outgoing, SendFailed
from adapters.connection import QUIET_SECONDS, Connection, skipping_unreadable
from adapters.lookups import Lookup
from adapters.pacing import Pacer, Rate
from adapters.settings import TelegramSettings
from adapters.telegram.client import calling_client, polling_client, seconds_to_wait, secrets
from adapters.telegram.text import write_entities
from adapters.telegram.updates import GROUP_TYPES, WANTED_UPDATES, UpdateReader, is_present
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

log = logging.getLogger(__name__)


class TelegramAdapter(Connection):
    name = "telegram"

    def __init__(self, settings: TelegramSettings, commands: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__(secrets(settings))
        self._groups = settings.groups
        self._commands = commands
        self._polling = polling_client(settings)
        self._bot = Bot(
            settings.token.get_secret_value(),
            base_url=settings.base_url,
            request=calling_client(settings),
            get_updates_request=self._polling,
        )
        self._pacer = Pacer(CHAT_RATES, ACCOUNT_RATES)
        self._admins: Lookup[str, frozenset[str]] = Lookup("the admins of", self._fetch_admins, frozenset())
        self._own_standing: Lookup[str, ChatMember | None] = Lookup("the bot's rights in", self._fetch_standing, None)
        self._privacy_checked: set[str] = set()
        self._moves: list[Event] = []
        self._offset: int | None = None

    async def _listen(self) -> AsyncGenerator[Sequence[Event]]:
        """The library's Updater confirms updates before they are handled, so this polls by itself."""
        me = await self._bot.get_me()
        await self._publish_menu()
        reader = UpdateReader(me)
        async with self._polling:
            wait = 0
            while True:
                updates = await self._poll(wait)
                self._report(Finding(True, f"connected as @{me.username}"))
                if batch := await self._read(updates, reader, me):
                    yield batch
                if updates:
                    self._offset = updates[-1].update_id + 1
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

    async def _read(self, updates: Sequence[Update], reader: UpdateReader, me: User) -> list[Event]:
        for update in updates:
            if change := update.chat_member or update.my_chat_member:
                self._admins.forget(str(change.chat.id))
                self._own_standing.forget(str(change.chat.id))
        chats = [update.effective_chat for update in updates]
        groups = list({str(chat.id) for chat in chats if chat and chat.type in GROUP_TYPES})
        admins = dict(zip(groups, await asyncio.gather(*map(self._admins_of, groups)), strict=True))
        await asyncio.gather(
            *(self._warn_if_hidden(group, me) for group in groups),
            *(self._acknowledge(update.callback_query.id) for update in updates if update.callback_query),
        )
        events, self._moves = self._moves, []
        for update, chat in zip(updates, chats, strict=True):
            with skipping_unreadable(self.name):
                events += reader.events(update, admins.get(str(chat and chat.id), frozenset()))
        return events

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

    async def send(self, message: Outgoing) -> str | None:
        try:
            async with self._pacer.turn(message.chat):
                return await self._send_patiently(message)
        except ChatMigrated as error:
            self._moves.append(Moved(message.chat, str(error.new_chat_id)))
            await self.send(replace(message, chat=str(error.new_chat_id), reply_to=None))
            return None
        except TelegramError as error:
            raise SendFailed(self._reason(error)) from None

    async def _send_patiently(self, message: Outgoing) -> str:
        """Only a 429 is tried again, as only then is it sure that nothing arrived."""
        text, entities = write_entities(message.text)
        rows = [[InlineKeyboardButton(one.label, callback_data=one.data) for one in row] for row in message.buttons]
        reply = ReplyParameters(int(message.reply_to), allow_sending_without_reply=True) if message.reply_to else None
        waited = 0.0
        while True:
            try:
                sent = await self._bot.send_message(
                    message.chat,
                    text,
                    entities=entities or None,
                    message_thread_id=int(message.topic) if message.topic else None,
                    reply_parameters=reply,
                    reply_markup=InlineKeyboardMarkup(rows) if rows else None,
                    link_preview_options=LinkPreviewOptions(is_disabled=True),
                )
                return str(sent.message_id)
            except RetryAfter as error:
                waited += seconds_to_wait(error)
                if waited > MAX_FLOOD_WAIT_SECONDS:
                    raise
                await asyncio.sleep(seconds_to_wait(error))

    async def retract(self, chat: str, message_id: str) -> None:
        try:
            await self._bot.delete_message(chat, int(message_id))
        except TelegramError as error:
            log.info("telegram: could not delete a message in %s (%s)", chat, self._reason(error))

    async def is_admin(self, group: str, member: str) -> bool:
        return member in await self._admins_of(group)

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
