"""Telling the admins, once, that a platform has been down for an hour."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from adapters.base import Outgoing
from bot.clock import local_now
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.tasks import with_retry
from bot.wording import say
from core.store.store import Store
from core.store.subscribers import Subscribers, note_outage, told_outages

CHECK_SECONDS = 10
LONG_OUTAGE = timedelta(hours=1)

log = logging.getLogger(__name__)


@dataclass
class _Outage:
    since: datetime
    # When it was last seen to go on.
    until: datetime
    is_told: bool = False

    @property
    def is_news(self) -> bool:
        return not self.is_told and self.until - self.since >= LONG_OUTAGE


class Outages:
    def __init__(self, platforms: Sequence[Platform], store: Store, outbox: Outbox) -> None:
        self._platforms, self._database, self._outbox = platforms, store.database, outbox
        self._messenger = next((platform for platform in platforms if platform.has_private_chats), None)
        self._outages: dict[str, _Outage] = {}

    async def keep_watch(self) -> None:
        if not (messenger := self._messenger):
            return
        now = local_now()
        told = await with_retry(lambda: told_outages(self._database))
        self._outages = {name: _Outage(now, now, is_told=True) for name in told}
        while True:
            await with_retry(lambda: self._check_all(messenger))
            await asyncio.sleep(CHECK_SECONDS)

    async def _check_all(self, messenger: Platform) -> None:
        for platform in self._platforms:
            name, is_up, now = platform.name, platform.adapter.state.ok, local_now()
            if not is_up:
                self._outages.setdefault(name, _Outage(now, now)).until = now
            if not (outage := self._outages.get(name)):
                continue
            # Word of the messenger's own outage waits until that is over.
            if outage.is_news and messenger.adapter.state.ok:
                await self._tell(messenger, name, outage, is_up)
            if is_up and not outage.is_news:
                if outage.is_told:
                    await note_outage(self._database, name, is_told=False)
                del self._outages[name]

    async def _tell(self, messenger: Platform, name: str, outage: _Outage, is_over: bool) -> None:
        admins = set(messenger.admins)
        for group_id in sorted(messenger.served):
            admins |= await messenger.current_admins(group_id) or set()
        readers = [one for one in await Subscribers(self._database).among(admins) if not one.stopped]
        await note_outage(self._database, name, is_told=True)
        outage.is_told = True
        log.warning("%s: down for over an hour; telling %d admins", name, len(readers))
        hours = round((outage.until - outage.since) / timedelta(hours=1))
        for reader in readers:
            platform = say(reader.language, f"outage.{name}")
            text = say(reader.language, "outage.over" if is_over else "outage.going_on", platform=platform, hours=hours)
            await self._outbox.send(messenger.adapter, Outgoing(chat=reader.member, text=text))
