"""The pictures that are held. Each is deleted by the commit after which no entry, nor any copy of one, names it."""

from collections.abc import Collection, Sequence
from typing import Any

from core.chat.message import Media
from core.faq.pictures import MAX_GROUP_PICTURE_BYTES, picture_id
from core.store.database import Database

# Each has a partial index on the very condition below.
HOLDERS = ("entries", "undo", "import_changes")
_NAMED = " UNION ALL ".join(
    f"SELECT atom FROM {table}, json_tree(CASE WHEN json_valid(doc) THEN doc END) "
    "WHERE group_id = ?1 AND instr(doc, '\"kind\":\"photo\"') AND key = 'source' AND type = 'text'"
    for table in HOLDERS
)


def without_unnamed(group_ids: Collection[str]) -> tuple[str, list[tuple[Any, ...]]]:
    """To run after rows of the HOLDERS have changed."""
    return f"DELETE FROM pictures WHERE group_id = ?1 AND source NOT IN ({_NAMED})", [(id_,) for id_ in group_ids]


def moved(old_id: str, new_id: str) -> tuple[str, list[tuple[Any, ...]]]:
    return "UPDATE OR IGNORE pictures SET group_id = ? WHERE group_id = ?", [(new_id, old_id)]


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, group_id: str, media: Media, data: bytes) -> None:
        """Does nothing past the group's limit, or if its message was erased while it was being fetched."""
        async with self._database.transaction() as connection:
            await connection.execute(
                f"INSERT OR IGNORE INTO pictures SELECT ?1, ?2, ?3, ?4 WHERE ?2 IN ({_NAMED}) AND ?5 >= "
                "length(?4) + (SELECT total(length(data)) FROM pictures WHERE group_id = ?1)",
                [group_id, media.source, picture_id(media), data, MAX_GROUP_PICTURE_BYTES],
            )

    async def room(self, group_id: str) -> int:
        """In bytes."""
        rows = await self._database.rows("SELECT total(length(data)) FROM pictures WHERE group_id = ?", group_id)
        return MAX_GROUP_PICTURE_BYTES - int(rows[0][0])

    async def ids(self, group_id: str) -> set[str]:
        return {row[0] for row in await self._database.rows("SELECT id FROM pictures WHERE group_id = ?", group_id)}

    async def read(self, group_id: str, id_: str) -> bytes | None:
        rows = await self._database.rows("SELECT data FROM pictures WHERE id = ? AND group_id = ?", id_, group_id)
        return rows[0][0] if rows else None

    async def of(self, media: Sequence[Media]) -> dict[str, bytes]:
        """By source, from whichever group holds them, as an answer may be shared from another."""
        query = "SELECT data FROM pictures WHERE id = ? LIMIT 1"
        return {one.source: row[0] for one in media for row in await self._database.rows(query, picture_id(one))}

    async def dropped(self) -> list[str]:
        """The ids of deleted pictures that the backups may still hold."""
        return [row[0] for row in await self._database.rows("SELECT id FROM dropped_pictures")]

    async def holds(self, id_: str) -> bool:
        """In any group."""
        return bool(await self._database.rows("SELECT 1 FROM pictures WHERE id = ?", id_))

    async def mark_erased(self, dropped: Sequence[str]) -> None:
        async with self._database.transaction() as connection:
            await connection.executemany("DELETE FROM dropped_pictures WHERE id = ?", [(id_,) for id_ in dropped])
