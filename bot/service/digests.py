"""Sending each group's digest to its admins on Monday morning."""

import asyncio
import logging
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from functools import partial

from bot.clock import local_now
from bot.digest import WEEK, Digest, digest_of
from bot.digest.message import digest_message
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from core.group import Group, Profile
from core.group.zones import zone_named
from core.guarded import log_failure
from core.store.store import Store
from core.store.subscribers import Subscribers

CHECK_SECONDS = 300
CONNECTING_SECONDS = 2
_HOUR = 9
# Neither a late digest nor a change of time zone brings two close together.
_LEAST_APART = timedelta(days=3)

log = logging.getLogger(__name__)


def last_monday_morning(now: datetime) -> datetime:
    monday = (now - timedelta(days=now.weekday())).replace(hour=_HOUR, minute=0, second=0, microsecond=0)
    return monday if monday <= now else monday - WEEK


class Digests:
    def __init__(self, platform: Platform, store: Store, outbox: Outbox, zone: tzinfo | None) -> None:
        self._platform, self._store, self._outbox, self._zone = platform, store, outbox, zone
        self._subscribers = Subscribers(store.database)

    async def keep_sending(self) -> None:
        while True:
            if not self._platform.is_current:
                await asyncio.sleep(CONNECTING_SECONDS)
                continue
            try:
                profiles = await self._store.profiles()
            except Exception as error:
                profiles = {}
                log_failure("Could not look for digests that are due", error)
            for group_id in sorted(self._platform.served & profiles.keys()):
                try:
                    await self._send_if_due(group_id, profiles[group_id], local_now())
                except Exception as error:
                    log_failure(f"The digest of group {group_id} failed", error)
            await asyncio.sleep(CHECK_SECONDS)

    async def _send_if_due(self, group_id: str, profile: Profile, now: datetime) -> None:
        due = last_monday_morning(now.astimezone(zone_named(profile.timezone) if profile.timezone else self._zone))
        if profile.digest_time and (profile.digest_time >= due or now - profile.digest_time < _LEAST_APART):
            return
        admins = await self._platform.current_admins(group_id) if await self._subscribers.any_before(due) else None
        if admins is None:
            return
        readers = [one for one in await self._subscribers.among(admins) if one.since < due and not one.stopped]
        # Committed before it is sent, so that a crash never repeats it.
        if digest := await self._store.update(group_id, partial(_take_digest, now, bool(readers))):
            for reader in readers:
                await self._outbox.send(self._platform.adapter, digest_message(digest, reader.member, reader.language))
            log.info("%s: gave the digest of group %s to its admins", self._platform.name, group_id)


def _take_digest(now: datetime, has_readers: bool, group: Group) -> Digest | None:
    """None for an empty week, in which nothing happened and nothing waits but what the admins were told of."""
    told = group.profile.digest_backlog
    group.profile = replace(group.profile, digest_time=now)
    if not has_readers:
        return None
    digest = digest_of(group, now)
    group.profile = replace(group.profile, digest_backlog=digest.backlog)
    return digest if digest.has_activity or digest.backlog not in ("", told) else None
