"""Events on disk between a platform and the pipeline, so that a crash loses none and a flood takes no memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from core.chat.events import ChatEvent
from core.store.database import Database
from core.store.documents import dump, parse
from core.store.saving import Statement

_KINDS: dict[str, type[ChatEvent]] = {kind.__name__: kind for kind in get_args(ChatEvent)}


@dataclass(frozen=True, slots=True)
class Waiting:
    place: int
    event: ChatEvent


class Inbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, events: Sequence[ChatEvent]) -> None:
        rows = [(event.group, type(event).__name__, dump(event)) for event in events]
        async with self._database.transaction() as connection:
            await connection.executemany("INSERT INTO inbox (group_id, kind, doc) VALUES (?, ?, ?)", rows)

    async def oldest(self, group_id: str, limit: int) -> list[Waiting]:
        query = "SELECT place, kind, doc FROM inbox WHERE group_id = ? ORDER BY place LIMIT ?"
        rows = await self._database.rows(query, group_id, limit)
        return [Waiting(row["place"], parse(_KINDS[row["kind"]], row["doc"])) for row in rows]

    async def depths(self) -> dict[str, int]:
        return {row[0]: row[1] for row in await self._database.rows("SELECT group_id, count(*) FROM inbox GROUP BY 1")}


def removal(taken: Sequence[Waiting]) -> list[Statement]:
    """To commit with the events' effects."""
    return [("DELETE FROM inbox WHERE place = ?", [(waiting.place,) for waiting in taken])] if taken else []
