"""From a platform's stream into the inbox. What belongs to no served group goes no further."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from adapters.base import BotAdded, BotRemoved, Event, Gap, Moved, Outgoing, Private
from bot.clock import local_now
from bot.rates import RateLimit
from bot.service.backfill import missed_messages
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.private import PrivateChats
from bot.service.tasks import with_retry
from bot.service.workers import Workers
from bot.wording import say
from core.chat.events import ChatEvent, Edited, Pinned, ThumbedDown, ThumbedUp
from core.chat.message import Message
from core.chat.text import language_of
from core.group import Group
from core.store.ids import told_apart
from core.store.inbox import Inbox
from core.store.moving import move_group
from core.store.store import Store

MAX_WAITING_EVENTS = 50_000
_PRIVATE_MESSAGES_A_MINUTE = 40

log = logging.getLogger(__name__)


class Intake:
    def __init__(
        self, platform: Platform, store: Store, workers: Workers, outbox: Outbox, private: PrivateChats
    ) -> None:
        self._platform, self._store, self._workers, self._outbox = platform, store, workers, outbox
        self._inbox = Inbox(store.database)
        self._private = private
        self._private_rate = RateLimit(_PRIVATE_MESSAGES_A_MINUTE, 60)
        self._departures: dict[str, asyncio.Event] = {}
        self._moving = asyncio.Lock()

    async def run(self) -> None:
        async for batch in self._platform.adapter.events():
            self._platform.note_backlog(is_read=not batch)
            await self._take(batch)

    async def _take(self, batch: Sequence[Event]) -> None:
        chat: list[ChatEvent] = []
        moved_to = {event.new_group for event in batch if isinstance(event, Moved)}
        for event in batch:
            if isinstance(event, Private):
                if self._private_rate.allows(event.member):
                    self._outbox.tasks.start("Answering in private", self._private.answer(event))
            elif isinstance(event, BotAdded) and event.group in moved_to:
                continue
            elif not self._platform.admits(event.group):
                self._platform.refuse(event.group)
            elif isinstance(event, Gap):
                await self._enqueue(chat)
                await self._take(await missed_messages(self._store.database, event))
            elif isinstance(event, Moved):
                await self._enqueue(chat)
                async with self._moving:
                    await with_retry(partial(self._move, event))
            elif isinstance(event, BotRemoved):
                await self._enqueue(chat)
                if event.group in self._platform.served:
                    self._platform.served.discard(event.group)
                    departure = self._departures[event.group] = asyncio.Event()
                    self._outbox.tasks.start("Leaving", self._leave(event.group, departure))
            else:
                if event.group not in self._platform.served:
                    await with_retry(partial(self._enter, event))
                if event.group in self._platform.owed_notice and isinstance(event, Message | BotAdded):
                    self._platform.owed_notice.remove(event.group)
                    self._outbox.tasks.start("Giving notice", self._give_notice(event))
                if not isinstance(event, BotAdded):
                    chat.append(event)
        await self._enqueue(chat)

    async def _enqueue(self, events: list[ChatEvent]) -> None:
        """Empties the list."""
        depths, added, kept = self._workers.depths, Counter[str](), []
        for event in events:
            added[event.group] += 1
            if depths[event.group] + added[event.group] <= MAX_WAITING_EVENTS:
                kept.append(event)
        events.clear()
        if kept and self._platform.reuses_ids:
            kept = await with_retry(partial(told_apart, self._store.database, kept))
        if kept:
            now = local_now()
            await with_retry(partial(self._inbox.add, [self._as_received(event, now) for event in kept]))
        accepted = Counter(event.group for event in kept)
        depths.update(accepted)
        for group_id, refused in (added - accepted).items():
            log.warning("Group %s has %d events waiting: refused %d more", group_id, MAX_WAITING_EVENTS, refused)
        for group_id in accepted:
            self._workers.wake(self._platform, group_id)

    def _as_received(self, event: ChatEvent, now: datetime) -> ChatEvent:
        """A platform's clock that runs ahead must not close windows early."""
        time, admins = min(event.time, now).astimezone(), self._platform.admins
        if isinstance(event, Message):
            return replace(event, time=time, received=now, from_admin=event.from_admin or event.member in admins)
        if isinstance(event, ThumbedDown | ThumbedUp):
            return replace(event, time=time, from_admin=event.from_admin or event.member in admins)
        if isinstance(event, Edited | Pinned) and isinstance(message := self._as_received(event.message, now), Message):
            return replace(event, time=time, message=message)
        return replace(event, time=time)

    async def _enter(self, event: ChatEvent | BotAdded) -> None:
        name = event.group_name if isinstance(event, Message | BotAdded) else ""

        def enter(group: Group) -> bool:
            old = group.profile
            group.profile = replace(old, name=name or old.name, platform=self._platform.name, present=True)
            return old.notice_given

        if departure := self._departures.pop(event.group, None):
            await departure.wait()
        if not await self._store.update(event.group, enter, create=True):
            self._platform.owed_notice.add(event.group)
        self._platform.served.add(event.group)
        log.info("%s: serving group %s", self._platform.name, event.group)

    async def _give_notice(self, event: Message | BotAdded) -> None:
        """In the topic of the message at hand, as a forum's General topic may be closed."""
        text, topic = (event.text, event.topic) if isinstance(event, Message) else ("", "")
        notice = say(language_of(event.group_name + text) if self._platform.name == "telegram" else "zh", "chat.notice")
        sent = await self._outbox.send(self._platform.adapter, Outgoing(chat=event.group, text=notice, topic=topic))
        async with self._moving:
            group_id = self._platform.current_id(event.group)
            if sent is None:
                self._platform.owed_notice.add(group_id)
            else:
                await with_retry(partial(self._store.update, group_id, partial(_set, notice_given=True)))

    async def _leave(self, group_id: str, departure: asyncio.Event) -> None:
        """The FAQ stays, for when the bot is added again."""
        try:
            await with_retry(partial(self._store.update, group_id, partial(_set, present=False)))
        finally:
            departure.set()
        self._workers.wake(self._platform, group_id)
        log.info("%s: no longer in group %s; its FAQ is kept", self._platform.name, group_id)

    async def _move(self, event: Moved) -> None:
        if event.group in await self._store.profiles():
            await self._store.update(event.group, partial(_set, present=False))
            await self._workers.drain(self._platform, event.group)
            await move_group(self._store, event.group, event.new_group)
            await self._store.update(event.new_group, partial(_set, present=True))
            self._platform.served.add(event.new_group)
            log.info("%s: group %s goes on as %s", self._platform.name, event.group, event.new_group)
        self._platform.note_move(event.group, event.new_group)


def _set(group: Group, **changes: Any) -> None:
    group.profile = replace(group.profile, **changes)
