"""One task for each group with waiting events or open windows. An idle group has none."""

import asyncio
import itertools
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from bot.chat.commands import Commands
from bot.chat.members import ABOUT_A_MEMBER, members_concerned
from bot.chat.request import Request
from bot.clock import local_now
from bot.service.batch import Effects, take_batch
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.tasks import Tasks, with_retry
from core.chat.commands import parse_command
from core.chat.events import ChatEvent
from core.chat.message import Message
from core.group import Group
from core.guarded import log_failure
from core.pipeline import Rules
from core.store.database import StoreUnavailable
from core.store.inbox import Inbox, Waiting, removal
from core.store.store import Store

_BATCH = 64
_BACKLOG_CHECK_SECONDS = 0.5


class Workers:
    def __init__(self, store: Store, commands: Commands, rules: Rules, outbox: Outbox) -> None:
        self.tasks = Tasks()
        # Waiting events by group.
        self.depths: Counter[str] = Counter()
        self._store, self._inbox = store, Inbox(store.database)
        self._commands, self._rules, self._outbox = commands, rules, outbox
        self._wake_ups: dict[str, asyncio.Event] = {}

    def wake(self, platform: Platform, group_id: str) -> None:
        if group_id not in self._wake_ups:
            self._wake_ups[group_id] = asyncio.Event()
            self.tasks.start(f"Group {group_id}", self._work(platform, group_id))
        self._wake_ups[group_id].set()

    async def drain(self, platform: Platform, group_id: str) -> None:
        """For a group that the bot has left: returns when its events are taken and its windows closed."""
        self.wake(platform, group_id)
        while group_id in self._wake_ups:  # noqa: ASYNC110 - a few times in a group's life
            await asyncio.sleep(_BACKLOG_CHECK_SECONDS / 10)

    async def _work(self, platform: Platform, group_id: str) -> None:
        wake_up = self._wake_ups[group_id]
        try:
            while wake_up.is_set():
                wake_up.clear()
                # Read before the inbox is, so that every event older than this is in it.
                now = local_now() if platform.is_current else None
                waiting = await with_retry(partial(self._inbox.oldest, group_id, _BATCH))
                batch = _next_batch(waiting)
                if not (last := len(batch) == len(waiting) < _BATCH):
                    wake_up.set()
                if next_due := await self._take(platform, group_id, batch, now, last):
                    await _sleep_until(next_due, platform, wake_up)
        finally:
            del self._wake_ups[group_id]

    async def _take(
        self, platform: Platform, group_id: str, batch: Sequence[Waiting], now: datetime | None, last: bool
    ) -> datetime | None:
        try:
            effects = await with_retry(partial(self._commit, group_id, batch, now, last))
        except Exception as error:
            if batch:
                self.wake(platform, group_id)
            if len(batch) > 1:
                for waiting in batch:
                    await self._take(platform, group_id, [waiting], now, last=False)
                return None
            log_failure(f"Skipped an event in group {group_id}", error)
            await with_retry(lambda: self._store.update(group_id, lambda _: None, also=removal(batch)))
            effects = Effects()
        self.depths[group_id] -= len(batch)
        self._outbox.carry_out(platform.adapter, group_id, effects)
        return effects.next_due

    async def _commit(self, group_id: str, batch: Sequence[Waiting], now: datetime | None, last: bool) -> Effects:
        events, members = [waiting.event for waiting in batch], []
        if events and (command := _about_a_member(events[0])):
            members = await self._store.update(group_id, partial(_members_named, command), events=events)
        take = partial(take_batch, self._commands, self._rules, events, now, last)
        effects = await self._store.update(group_id, take, events=events, members=members, also=removal(batch))
        if members:
            # The batch is committed and must not be tried again; the hourly sweep scrubs too.
            with suppress(StoreUnavailable):
                await self._store.database.scrub()
        return effects


async def _sleep_until(due: datetime, platform: Platform, wake_up: asyncio.Event) -> None:
    """Or until new events come. While a backlog is unread, nothing is due."""
    while not wake_up.is_set():
        seconds = (due - local_now()).total_seconds()
        if seconds <= 0 and platform.is_current:
            wake_up.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(wake_up.wait(), seconds if seconds > 0 else _BACKLOG_CHECK_SECONDS)


def _next_batch(waiting: Sequence[Waiting]) -> Sequence[Waiting]:
    """A command about a member is a batch by itself, since it decides what the store must load."""
    return list(itertools.takewhile(lambda one: not _about_a_member(one.event), waiting)) or waiting[:1]


def _about_a_member(event: ChatEvent) -> Message | None:
    if isinstance(event, Message) and (parsed := parse_command(event.text)) and parsed[0] in ABOUT_A_MEMBER:
        return event
    return None


def _members_named(command: Message, group: Group) -> list[str]:
    request = Request.of(group, command)
    return members_concerned(request) if request else []
