"""Events on disk between a platform and the pipeline, so that a crash loses none and a flood takes no memory."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from core.chat.events import ChatEvent
from core.store.database import Database
from core.store.documents import dump, parse
from core.store.saving import Statement

_KINDS: dict[str, type[ChatEvent]] = {kind.__name__: kind for kind in get_args(ChatEvent)}

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Waiting:
    place: int
    event: ChatEvent


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, events: Sequence[ChatEvent]) -> None:
        rows = [(event.group, type(event).__name__, dump(event), time.time()) for event in events]
        async with self._database.transaction() as connection:
            await connection.executemany("INSERT INTO inbox (group_id, kind, doc, stored) VALUES (?, ?, ?, ?)", rows)

    async def oldest(self, group_id: str, limit: int) -> list[Waiting]:
        query = "SELECT place, kind, doc FROM inbox WHERE group_id = ? AND NOT aside ORDER BY place LIMIT ?"
        waiting = []
        for row in await self._database.rows(query, group_id, limit):
            try:
                waiting.append(Waiting(row["place"], parse(_KINDS[row["kind"]], row["doc"])))
            except (KeyError, ValueError):
                log.error("Dropped a damaged event in group %s", group_id)
                await self._database.rows("DELETE FROM inbox WHERE place = ?", row["place"])
                return await self.oldest(group_id, limit)
        return waiting

    async def set_aside(self, waiting: Waiting) -> None:
        """Until the bot next starts, perhaps with mended models, or until its retention ends."""
        await self._database.rows("UPDATE inbox SET aside = 1 WHERE place = ?", waiting.place)

    async def take_back(self) -> None:
        await self._database.rows("UPDATE inbox SET aside = 0 WHERE aside")

    async def erase(self, group_id: str, member: str, only_aside: bool) -> None:
        """Delete the member's messages and edits."""
        await self._database.rows(
            "DELETE FROM inbox WHERE group_id = ?1 AND aside >= ?3 AND json_valid(doc) "
            "AND EXISTS (SELECT 1 FROM json_tree(doc) WHERE key = 'sender_id' AND atom = ?2)",
            *(group_id, member, only_aside),
        )

    async def depths(self) -> dict[str, int]:
        rows = await self._database.rows("SELECT group_id, count(*) FROM inbox WHERE NOT aside GROUP BY 1")
        return {row[0]: row[1] for row in rows}


def removal(taken: Sequence[Waiting]) -> list[Statement]:
    """To commit with the events' effects."""
    return [("DELETE FROM inbox WHERE place = ?", [(waiting.place,) for waiting in taken])] if taken else []
