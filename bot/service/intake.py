"""From a platform's stream into the inbox. What belongs to no served group goes no further."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from adapters.base import BotAdded, BotRemoved, Event, Moved, Outgoing, Private
from bot.chat.review import PrivateReview
from bot.clock import local_now
from bot.rates import RateLimit
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.tasks import with_retry
from bot.service.workers import Workers
from bot.wording import say
from core.chat.events import ChatEvent, Edited, ThumbedDown
from core.chat.message import Message
from core.chat.text import language_of
from core.group import Group
from core.store.inbox import Inbox
from core.store.moving import move_group
from core.store.store import Store

MAX_WAITING_EVENTS = 50_000
_PRIVATE_MESSAGES_A_MINUTE = 40

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, platform: Platform, store: Store, workers: Workers, outbox: Outbox) -> None:
        self._platform, self._store, self._workers, self._outbox = platform, store, workers, outbox
        self._inbox = Inbox(store.database)
        self._review = PrivateReview(store, platform.name, platform.is_admin)
        self._private_rate = RateLimit(_PRIVATE_MESSAGES_A_MINUTE, 60)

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
                    self._outbox.tasks.start("Reviewing", self._answer_privately(event))
            elif isinstance(event, BotAdded) and event.group in moved_to:
                continue
            elif not self._platform.admits(event.group):
                self._platform.refuse(event.group)
            elif isinstance(event, Moved | BotRemoved):
                await self._enqueue(chat)
                await with_retry(partial(self._leave, event))
            else:
                if event.group not in self._platform.served:
                    await with_retry(partial(self._enter, event))
                if not isinstance(event, BotAdded):
                    chat.append(self._as_received(event, local_now()))
        await self._enqueue(chat)

    async def _enqueue(self, events: list[ChatEvent]) -> None:
        """Empties the list."""
        depths, added, kept = self._workers.depths, Counter[str](), []
        for event in events:
            added[event.group] += 1
            if depths[event.group] + added[event.group] <= MAX_WAITING_EVENTS:
                kept.append(event)
        events.clear()
        if kept:
            await with_retry(partial(self._inbox.add, kept))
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
        if isinstance(event, ThumbedDown):
            return replace(event, time=time, from_admin=event.from_admin or event.member in admins)
        if isinstance(event, Edited) and isinstance(message := self._as_received(event.message, now), Message):
            return replace(event, time=time, message=message)
        return replace(event, time=time)

    async def _enter(self, event: ChatEvent | BotAdded) -> None:
        name = event.group_name if isinstance(event, Message | BotAdded) else ""

        def enter(group: Group) -> bool:
            old = group.profile
            group.profile = replace(
                old, name=name or old.name, platform=self._platform.name, present=True, notice_given=True
            )
            return old.notice_given

        notice_given = await self._store.update(event.group, enter, create=True)
        self._platform.served.add(event.group)
        log.info("%s: serving group %s", self._platform.name, event.group)
        if not notice_given:
            sample = name + (event.text if isinstance(event, Message) else "")
            notice = say(language_of(sample) if self._platform.name == "telegram" else "zh", "chat.notice")
            self._outbox.tasks.start("Giving notice", self._send(Outgoing(chat=event.group, text=notice)))

    async def _leave(self, event: Moved | BotRemoved) -> None:
        """The FAQ stays, for when the bot is added again."""
        if event.group not in await self._store.profiles():
            if isinstance(event, Moved):
                self._platform.note_move(event.group, event.new_group)
            return
        await self._store.update(event.group, partial(_set_present, False))
        await self._workers.drain(self._platform, event.group)
        self._platform.served.discard(event.group)
        if isinstance(event, Moved):
            await move_group(self._store, event.group, event.new_group)
            await self._store.update(event.new_group, partial(_set_present, True))
            self._platform.note_move(event.group, event.new_group)
            self._platform.served.add(event.new_group)
            log.info("%s: group %s goes on as %s", self._platform.name, event.group, event.new_group)
        else:
            log.info("%s: removed from group %s; its FAQ is kept", self._platform.name, event.group)

    async def _answer_privately(self, event: Private) -> None:
        await self._send(await self._review.answer(event, local_now()))

    async def _send(self, message: Outgoing) -> None:
        await self._outbox.send(self._platform.adapter, message)


def _set_present(present: bool, group: Group) -> None:
    group.profile = replace(group.profile, present=present)
