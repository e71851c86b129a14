"""A private chat with the bot: members search, and admins tend. Rights are looked up anew each time."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from cachetools import TTLCache

from adapters.base import Outgoing, Private
from bot.chat import lists
from bot.chat.buttons import PROMPT, Action, Press, carry_out, entry_button, plain_button, take_answer
from bot.chat.commands import Commands
from bot.chat.review import PrivateReview
from bot.clock import local_now
from bot.digest import digest_of
from bot.digest.message import digest_message
from bot.rates import RateLimit
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.wording import say, shortened
from core.chat.commands import Command, parse_command
from core.chat.text import HAN, Language, fold
from core.group import Group, Mode
from core.group.shared import is_shared
from core.learning.curation import Outdated
from core.store.store import Store, UnknownGroup
from core.store.subscribers import Subscriber, Subscribers

# Each asks the platform about every group.
SEARCHES_A_MINUTE = 12
_LOOKUPS_AT_ONCE = 8
_MAX_PROMPTS = 1000
_PROMPT_SECONDS = 86_400
_NAME_LENGTH = 60
_REVIEW = re.compile(r"/(?:review\b|审核|待审)")
_DIGEST = re.compile(r"/(?:digest\b|周报)\W*(\w*)")
_STOP = re.compile(r"/(?:stop\b|退订)")
_OFF, _ON = {"off", "stop", "关", "关闭", "取消", "停止"}, {"on", "start", "开", "开启", "打开", "恢复"}


class PrivateChats:
    def __init__(self, platform: Platform, store: Store, outbox: Outbox, commands: Commands) -> None:
        self._platform, self._store, self._commands = platform, store, commands
        self._send = partial(outbox.send, platform.adapter)
        self._subscribers = Subscribers(store.database)
        self._review = PrivateReview(store, platform.name, platform.is_admin)
        self._searches = RateLimit(SEARCHES_A_MINUTE, 60)
        self._lookups = asyncio.Semaphore(_LOOKUPS_AT_ONCE)
        # The press that brought each prompt, by its chat and id.
        self._prompts: TTLCache[tuple[str, str | None], Press] = TTLCache(_MAX_PROMPTS, _PROMPT_SECONDS)

    async def answer(self, event: Private) -> None:
        who = await self._subscriber(event)
        if event.pressed_on:
            await self._take_press(event, who)
            return
        text, (command, argument) = fold(event.text), parse_command(event.text) or (None, event.text)
        digest = _DIGEST.match(text)
        if _STOP.match(text) or (digest and digest[1] in _OFF | _ON):
            await self._switch(who, stopped=not digest or digest[1] in _OFF)
        elif _REVIEW.match(text):
            await self._send(await self._review.answer(event, who.language, local_now()))
        elif not command and not digest and event.replied_text.startswith(PROMPT):
            await self._take_answer(event, who)
        elif command is Command.HELP:
            await self._say_and_offer_review(event, who, "help", self._commands.llm_note(who.language))
        elif command not in (None, Command.FAQ, Command.UNANSWERED):
            await self._say(who, "in_the_group")
        elif not self._searches.allows(who.member):
            await self._say(who, "slow_down")
        elif digest:
            await self._give_digests(who)
        else:
            await self._search(event, who, None if command is Command.UNANSWERED else argument)

    async def _subscriber(self, event: Private) -> Subscriber:
        """A press has no language of its own, so it takes that of the last message."""
        language: Language = "zh" if event.language.startswith("zh") or HAN.search(event.text) else "en"
        known = next(iter(await self._subscribers.among([event.member])), None)
        if known and (event.pressed_on or known.language == language):
            return known
        who = replace(known, language=language) if known else Subscriber(event.member, local_now(), language)
        await self._subscribers.put(who)
        return who

    async def _take_press(self, event: Private, who: Subscriber) -> None:
        if event.text in (Action.STOP, Action.RESUME):
            await self._switch(who, stopped=event.text == Action.STOP)
        elif press := Press.of(event.text):
            await self._as_admin(who, press, partial(carry_out, press, event.chat, who.language, local_now()))
        else:
            await self._send(await self._review.answer(event, who.language, local_now()))

    async def _take_answer(self, event: Private, who: Subscriber) -> None:
        if (press := self._prompts.get((event.chat, event.reply_to))) and event.text:
            await self._as_admin(who, press, partial(take_answer, press, event, who.language, local_now()))
        else:
            await self._say(who, "prompt_lost")

    async def _as_admin(self, who: Subscriber, press: Press, change: Callable[[Group], Outgoing]) -> None:
        if not await self._platform.is_admin(press.group, who.member):
            await self._say(who, "admins_only")
            return
        try:
            message = await self._store.update(press.group, change)
        except (Outdated, UnknownGroup):
            await self._say(who, "outdated")
            return
        if (sent := await self._send(message)) and message.asks_for_reply:
            self._prompts[message.chat, sent] = press

    async def _switch(self, who: Subscriber, stopped: bool) -> None:
        await self._subscribers.put(replace(who, stopped=stopped))
        text = say(who.language, "private.stopped" if stopped else "private.resumed")
        back = plain_button(Action.RESUME if stopped else Action.STOP, who.language)
        await self._send(Outgoing(chat=who.member, text=text, buttons=((back,),)))

    async def _give_digests(self, who: Subscriber) -> None:
        groups = await self._groups_where(self._platform.is_admin, who)
        for group_id in groups:
            digest = await self._store.update(group_id, partial(digest_of, now=local_now()))
            await self._send(digest_message(digest, who.member, who.language, who.stopped))
        if not groups:
            await self._say(who, "no_digest")

    async def _search(self, event: Private, who: Subscriber, query: str | None) -> None:
        """Without a query, the unanswered questions."""
        groups, has_found = await self._groups_where(self._platform.is_member, who), False
        for group_id in groups:
            is_admin = await self._platform.is_admin(group_id, who.member)
            if found := await self._store.update(group_id, partial(self._found, who, query, is_admin)):
                has_found = True
                await self._send(found)
        if not has_found:
            nothing = "none_unanswered" if query is None else "nothing_found"
            await self._say_and_offer_review(event, who, nothing if groups else "no_groups")

    def _found(self, who: Subscriber, query: str | None, is_admin: bool, group: Group) -> Outgoing | None:
        commands, language = self._commands, who.language
        if group.mode("", commands.default_mode) is Mode.LISTEN and not is_admin:
            return None
        if query is None:
            shown = lists.unanswered(group, language)
        else:
            now = group.local(local_now())
            shown = lists.closest(group, commands.models, query, language, now, commands.public_url)
        actions = (Action.ANSWER if query is None else Action.FIX, Action.DELETE)
        rows = tuple(
            tuple(entry_button(action, group.id, entry, language, number) for action in actions)
            for number, entry in enumerate(shown.entries if is_admin else (), 1)
            if not is_shared(entry.id)
        )
        text = f"📋 {shortened(group.profile.name or group.id, _NAME_LENGTH)}\n{shown.text}"
        return Outgoing(chat=who.member, text=text, buttons=rows) if shown.entries else None

    async def _groups_where(self, test: Callable[[str, str], Awaitable[bool]], who: Subscriber) -> list[str]:
        async def passes(group_id: str) -> bool:
            async with self._lookups:
                return await test(group_id, who.member)

        groups = sorted(self._platform.served & (await self._store.profiles()).keys())
        return [one for one, passed in zip(groups, await asyncio.gather(*map(passes, groups)), strict=True) if passed]

    async def _say_and_offer_review(self, event: Private, who: Subscriber, key: str, note: str = "") -> None:
        await self._say(who, key, note)
        if await self._review.has_work_for(who.member):
            await self._send(await self._review.answer(event, who.language, local_now()))

    async def _say(self, who: Subscriber, key: str, note: str = "") -> None:
        await self._send(Outgoing(chat=who.member, text=say(who.language, f"private.{key}") + note))
