"""The pictures that are held. Each is deleted by the commit after which nothing names it."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from core.chat.message import Media
from core.faq.pictures import MAX_GROUP_PICTURE_BYTES, picture_id
from core.store.database import Database, explained

# Zeros before each picture keep all of it in overflow pages. SQLite never moves those, so `secure_delete` leaves no
# copy, and no file has to be rebuilt.
_PADDING = 4096
_DATA = f"substr(data, {_PADDING + 1})"
_USED = f"(SELECT total(length(data) - {_PADDING}) FROM pictures WHERE group_id = ?1)"

# Each of these tables has a partial index on this very condition.
_COPIES_OF_ENTRIES = [
    f"""SELECT doc FROM {table} WHERE group_id = ?1 AND instr(doc, '"kind":"photo"')"""
    for table in ("entries", "undo", "import_changes")
]
_IN_OPEN_WINDOWS = (
    "SELECT doc FROM turns WHERE group_id = ?1 AND id IN (SELECT value FROM askings, "
    "json_each(iif(json_valid(doc), doc, NULL), '$.candidates') WHERE group_id = ?1 AND open)"
)
_NAMED = (
    f"SELECT atom FROM ({' UNION ALL '.join([*_COPIES_OF_ENTRIES, _IN_OPEN_WINDOWS])}), "
    "json_tree(iif(json_valid(doc), doc, NULL)) WHERE key = 'source' AND type = 'text'"
)


def without_unnamed(group_id: str) -> tuple[str, list[tuple[Any, ...]]]:
    """To end every change to a group."""
    return f"DELETE FROM pictures WHERE group_id = ?1 AND source NOT IN ({_NAMED})", [(group_id,)]


def erase_from_backup(backup: Path, ids: Sequence[str]) -> None:
    with explained(backup), closing(sqlite3.connect(backup)) as connection, connection:
        if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'pictures'").fetchone():
            connection.execute("PRAGMA secure_delete = ON")
            connection.executemany("DELETE FROM pictures WHERE id = ?", [(id_,) for id_ in ids])


def moved(old_id: str, new_id: str) -> tuple[str, list[tuple[Any, ...]]]:
    return "UPDATE OR IGNORE pictures SET group_id = ? WHERE group_id = ?", [(new_id, old_id)]


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, group_id: str, media: Media, data: bytes) -> None:
        """Does nothing past the group's limit, or if its message was erased while it was being fetched."""
        async with self._database.transaction() as connection:
            await connection.execute(
                f"INSERT OR IGNORE INTO pictures SELECT ?1, ?2, ?3, ?4 WHERE ?2 IN ({_NAMED}) AND {_USED} <= ?5",
                [
                    group_id,
                    media.source,
                    picture_id(media),
                    bytes(_PADDING) + data,
                    MAX_GROUP_PICTURE_BYTES - len(data),
                ],
            )

    async def room(self, group_id: str) -> int:
        """In bytes."""
        rows = await self._database.rows(f"SELECT {_USED}", group_id)
        return MAX_GROUP_PICTURE_BYTES - int(rows[0][0])

    async def ids(self, group_id: str) -> dict[str, str]:
        """By source."""
        rows = await self._database.rows("SELECT source, id FROM pictures WHERE group_id = ?", group_id)
        return {row["source"]: row["id"] for row in rows}

    async def read(self, group_id: str, id_: str) -> bytes | None:
        rows = await self._database.rows(f"SELECT {_DATA} FROM pictures WHERE id = ? AND group_id = ?", id_, group_id)
        return rows[0][0] if rows else None

    async def of(self, group_id: str, media: Sequence[Media]) -> dict[str, bytes]:
        """By source."""
        return {one.source: data for one in media if (data := await self.read(group_id, picture_id(one)))}

    async def dropped(self) -> list[str]:
        """The ids of deleted pictures that the backups may still hold."""
        return [row[0] for row in await self._database.rows("SELECT id FROM dropped_pictures")]

    async def holds(self, id_: str) -> bool:
        """In any group."""
        return bool(await self._database.rows("SELECT 1 FROM pictures WHERE id = ?", id_))

    async def mark_erased(self, dropped: Sequence[str]) -> None:
        async with self._database.transaction() as connection:
            await connection.executemany("DELETE FROM dropped_pictures WHERE id = ?", [(id_,) for id_ in dropped])
