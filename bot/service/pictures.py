"""Fetching answers' pictures while their platform still has them."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from cachetools import TTLCache

from adapters.base import Adapter
from bot.rates import RateLimit
from bot.service.metadata import without_metadata
from bot.service.tasks import with_retry
from core.chat.message import Media
from core.faq.pictures import MAX_PICTURE_BYTES
from core.store.pictures import Pictures

# Before each try.
PAUSES_SECONDS = (0, 20, 300)
_HOUR, _DAY = 3600, 86_400
_MAX_REMEMBERED = 10_000

log = logging.getLogger(__name__)


class PictureFetcher:
    def __init__(self, pictures: Pictures) -> None:
        self._pictures = pictures
        # Being fetched, or given up. An entry's picture is asked for again at every change of the entry.
        self._tried: TTLCache[tuple[str, str], None] = TTLCache(_MAX_REMEMBERED, _HOUR)
        self._warnings = RateLimit(1, _DAY)

    async def hold(self, adapter: Adapter, group_id: str, wanted: Sequence[Media]) -> None:
        held = await with_retry(partial(self._pictures.ids, group_id))
        missing = [m for m in dict.fromkeys(wanted) if m.source not in held and (group_id, m.source) not in self._tried]
        self._tried.update({(group_id, media.source): None for media in missing})
        for pause in PAUSES_SECONDS:
            if missing:
                await asyncio.sleep(pause)
                missing = [media for media in missing if not await self._fetch(adapter, group_id, media)]

    async def _fetch(self, adapter: Adapter, group_id: str, media: Media) -> bool:
        """False if another try may help."""
        if not (data := await adapter.fetch(media, MAX_PICTURE_BYTES)):
            return False
        if not (data := await asyncio.to_thread(without_metadata, data)) or len(data) > MAX_PICTURE_BYTES:
            return True
        if len(data) <= await with_retry(partial(self._pictures.room, group_id)):
            await with_retry(partial(self._pictures.add, group_id, media, data))
            self._tried.pop((group_id, media.source), None)
        elif self._warnings.allows(group_id):
            log.warning("Group %s has no room for more pictures; new ones are shown as placeholders", group_id)
        return True
