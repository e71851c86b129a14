"""Sending. A message is tried once: silence costs less than saying a thing twice."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

from adapters.base import Adapter, Outgoing, SendFailed
from bot.chat.lists import note_sent
from bot.clock import local_now
from bot.rates import RateLimit
from bot.service.batch import Delivery, Effects
from bot.service.pictures import PictureFetcher
from bot.service.tasks import Tasks, with_retry
from core.group import Group
from core.replies.silence import TOO_OLD
from core.store.database import StoreUnavailable
from core.store.pictures import Pictures
from core.store.store import Store

COMMANDS_A_MEMBER = 6
COMMANDS_A_GROUP = 15
_MINUTE = 60
# These stand for the id of a message on a platform that gives none, so that a quote of it can still be linked.
_NO_ID, _NO_LIST_ID = "reply-to:", "list-for:"

log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, store: Store) -> None:
        self.tasks = Tasks()
        self._store = store
        self._pictures = Pictures(store.database)
        self._fetcher = PictureFetcher(self._pictures)
        self._by_member = RateLimit(COMMANDS_A_MEMBER, _MINUTE)
        self._by_group = RateLimit(COMMANDS_A_GROUP, _MINUTE)

    def carry_out(self, adapter: Adapter, group_id: str, effects: Effects) -> None:
        if effects.pictures:
            self.tasks.start("Fetching pictures", self._fetcher.hold(adapter, group_id, effects.pictures))
        for message_id in effects.retractions:
            if not message_id.startswith(_NO_ID):
                self.tasks.start("Retracting a reply", adapter.retract(group_id, message_id))
        for delivery in effects.deliveries:
            if local_now() - delivery.asked_at > TOO_OLD:
                continue
            if delivery.commander and not self._within_rate(group_id, delivery.commander):
                log.debug("%s: too many commands in group %s; one gets no answer", adapter.name, group_id)
                continue
            self.tasks.start("Sending", self._speak(adapter, delivery))

    async def send(self, adapter: Adapter, message: Outgoing, seconds: float = TOO_OLD.total_seconds()) -> str | None:
        """Its id, "" where the platform gives none, or None if it failed."""
        try:
            async with asyncio.timeout(seconds):
                message_id = await adapter.send(message) or ""
        except (SendFailed, TimeoutError) as error:
            log.warning("%s: could not send to %s (%s)", adapter.name, message.chat, str(error) or "too late")
            return None
        if message.reply_to:
            note = partial(note_sent, message.reply_to, message_id or _NO_LIST_ID + message.reply_to)
            await with_retry(partial(self._store.update, message.chat, note))
        return message_id

    def _within_rate(self, group_id: str, member: str) -> bool:
        return self._by_member.allows((group_id, member)) and self._by_group.allows(group_id)

    async def _speak(self, adapter: Adapter, delivery: Delivery) -> None:
        message = delivery.message
        with suppress(StoreUnavailable):
            message = replace(message, pictures=await self._pictures.of(message.chat, message.media))
        time_left = TOO_OLD - (local_now() - delivery.asked_at)
        message_id = await self.send(adapter, message, time_left.total_seconds())
        if message_id is None or not delivery.asking:
            return
        log.info("%s: answered message %s in group %s", adapter.name, delivery.asking, delivery.message.chat)

        def note_id(group: Group) -> None:
            if reply := group.replies.get(delivery.asking):
                group.replies[delivery.asking] = replace(reply, message_id=message_id or _NO_ID + delivery.asking)

        await with_retry(lambda: self._store.update(delivery.message.chat, note_id))
