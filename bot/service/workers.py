"""One task for each group with waiting events or open windows. An idle group has none."""

import asyncio
import itertools
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.chat.commands import Commands
from bot.chat.members import ABOUT_A_MEMBER, members_concerned
from bot.chat.request import Request
from bot.clock import local_now
from bot.rates import RateLimit
from bot.service.batch import Effects, take_batch
from bot.service.disclosure import Disclosure
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.tasks import Tasks, with_retry
from bot.service.upkeep import Upkeep
from core.chat.commands import parse_command
from core.chat.events import ChatEvent, in_zone
from core.chat.message import Message
from core.group import Group, Profile
from core.opinions import Opinions
from core.opinions.consulting import update_with_opinions
from core.pipeline import Rules
from core.recovery import FailsAlone, ModelsFailing, take_alone
from core.replies.silence import TOO_OLD
from core.store.embedding import embed_stored
from core.store.inbox import Inbox, Waiting, removal
from core.store.store import Store, UnknownGroup

_BATCH = 64
_BACKLOG_CHECK_SECONDS = 0.5
_SECONDS_BETWEEN_WARNINGS = 900

# With the group's profile, whether the group had been deleted, and whether it erased a member's words.
_Taken = tuple[Effects, Profile, bool, bool]

log = logging.getLogger(__name__)


class Workers:
    def __init__(self, store: Store, commands: Commands, rules: Rules, outbox: Outbox, upkeep: Upkeep) -> None:
        self.tasks = Tasks()
        # Waiting events by group.
        self.depths: Counter[str] = Counter()
        self._store, self._inbox = store, Inbox(store.database)
        self._commands, self._rules, self._outbox, self._upkeep = commands, rules, outbox, upkeep
        self._consultant = commands.models.consultant
        self._disclosure = Disclosure(self._consultant, store, outbox)
        self._delay_warnings = RateLimit(1, _SECONDS_BETWEEN_WARNINGS)
        self._wake_ups: dict[str, asyncio.Event] = {}
        self._lacking_vectors: set[str] = set()

    async def start_embedding(self) -> None:
        """After an upgrade: one group after another, and at once any that has events."""

        async def embed_each() -> None:
            while self._lacking_vectors:
                await self._embed(min(self._lacking_vectors))

        self._lacking_vectors.update(await self._store.groups_lacking_vectors(self._commands.models.matcher.version))
        if self._lacking_vectors:
            log.info("Making new vectors. Groups whose messages wait for theirs: %d", len(self._lacking_vectors))
            self.tasks.start("Making vectors", embed_each())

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
            if group_id in self._lacking_vectors:
                await self._embed(group_id)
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

    async def _embed(self, group_id: str) -> None:
        # The group's next event makes what is still missing, and reports the failure if it lasts.
        with suppress(Exception):
            await embed_stored(self._store, self._commands.models.matcher, group_id)
        self._lacking_vectors.discard(group_id)

    async def _take(
        self, platform: Platform, group_id: str, batch: Sequence[Waiting], now: datetime | None, last: bool
    ) -> datetime | None:
        commit = partial(self._commit, platform, group_id, batch, now, last)
        try:
            effects = await with_retry(commit if len(batch) > 1 else partial(self._commit_alone, group_id, commit))
        except UnknownGroup:
            effects = Effects()
        except Exception:
            if batch:
                self.wake(platform, group_id)
            if len(batch) > 1:
                for waiting in batch:
                    await self._take(platform, group_id, [waiting], now, last=False)
                return None
            for waiting in batch:
                await with_retry(partial(self._inbox.set_aside, waiting))
            effects = Effects()
        self.depths[group_id] -= len(batch)
        self._note_delay(platform, batch)
        self._outbox.carry_out(platform.adapter, group_id, effects)
        return effects.next_due

    async def _commit_alone(self, group_id: str, commit: Callable[[], Awaitable[Effects]]) -> Effects:
        fault = f"The models are failing in group {group_id}, whose messages wait."
        try:
            effects = await take_alone(self._store, self._commands.models, group_id, commit)
        except ModelsFailing:
            self._store.report(fault)
            raise
        except FailsAlone:
            self._store.faults.discard(fault)
            raise
        self._store.faults.discard(fault)
        return effects

    async def _commit(
        self, platform: Platform, group_id: str, batch: Sequence[Waiting], now: datetime | None, last: bool
    ) -> Effects:
        events, members = [waiting.event for waiting in batch], []
        update = partial(self._store.update, group_id, events=events, create=bool(batch))

        def take(group: Group, opinions: Opinions | None) -> _Taken:
            if was_deleted := not group.profile.platform:
                # `groupfaq delete` has erased it, and the bot is still a member.
                group.profile = replace(group.profile, platform=platform.name, present=True)
            local = [in_zone(event, group.zone) for event in events]
            effects = take_batch(self._commands, self._rules, local, now and group.local(now), last, group, opinions)
            return effects, group.profile, was_deleted, bool(group.erasures.changed)

        if events and (command := _about_a_member(events[0])):
            members = await update(partial(_members_named, command))
        commit = partial(update, members=members, also=removal(batch))
        taken: _Taken = await update_with_opinions(self._consultant, self._store.database, commit, take, live=True)
        effects, profile, was_deleted, has_erased = taken
        self._disclosure.keep_told(platform, profile, events)
        if was_deleted:
            platform.owed_notice.add(group_id)
        if has_erased:
            await self._upkeep.erase_soon()
        return effects

    def _note_delay(self, platform: Platform, batch: Sequence[Waiting]) -> None:
        messages = (one.event for one in batch if isinstance(one.event, Message) and not one.event.missed)
        delay = min((message.received - message.time for message in messages if message.received), default=None)
        if delay and delay > TOO_OLD and self._delay_warnings.allows(platform.name):
            log.warning(
                "%s: messages arrive %d minutes after they were sent, too late to be answered. "
                "Unless the bot has been away that long, this machine's clock runs fast: set it right",
                *(platform.name, delay.total_seconds() // 60),
            )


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
