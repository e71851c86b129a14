"""Reading a group's history back to where the bot left off."""

import asyncio
import logging
from contextlib import aclosing
from functools import partial

from adapters.base import Gap
from bot.clock import local_now
from bot.service.tasks import with_retry
from core.chat.message import Message
from core.group import RETENTION
from core.store.database import Database
from core.store.ids import after_last_known, last_deletion

MAX_PAGES = 50
# The platform's other events wait meanwhile.
MAX_SECONDS = 30

log = logging.getLogger(__name__)


async def missed_messages(database: Database, gap: Gap) -> list[Message]:
    """The oldest first. Where the history fails part way, its newer part still counts."""
    missed: list[Message] = []
    since = max(local_now() - RETENTION, await with_retry(partial(last_deletion, database, gap.group)))
    try:
        async with asyncio.timeout(MAX_SECONDS), aclosing(gap.history()) as pages:
            for _ in range(MAX_PAGES):
                if (page := await anext(pages, None)) is None:
                    break
                recent = [message for message in page if message.time > since]
                new = await with_retry(partial(after_last_known, database, recent))
                missed[:0] = new
                if len(new) < len(page):
                    break
    except Exception as error:
        log.warning("Could not read all the history of group %s (%s)", gap.group, type(error).__name__)
    if missed:
        log.info("Group %s: read %d messages from its history", gap.group, len(missed))
    return missed
