"""Rows that cannot be read. Each is left out and reported, and stays in the database until it is repaired."""

import asyncio
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.group import Member, Mode, Profile
from core.store.database import Damaged, Database, explained
from core.store.documents import PARSERS, dump, parse
from core.store.saving import Statement, execute


@dataclass(frozen=True, slots=True)
class DamagedRow:
    table: str
    group: str
    id: str


def parse_rows(table: str, rows: Iterable[sqlite3.Row], damaged: set[tuple[str, str]]) -> dict[str, Any]:
    parsed = {}
    for row in rows:
        try:
            parsed[row["id"]] = PARSERS[table](row["doc"])
        except ValueError:
            damaged.add((table, row["id"]))
            if table == "members":
                # It may have said so.
                parsed[row["id"]] = Member(forgotten=True)
    return parsed


def parse_profile(row: sqlite3.Row, damaged: set[tuple[str, str]]) -> Profile:
    try:
        return parse(Profile, row["doc"])
    except ValueError:
        damaged.add(("groups", row["id"]))
        # Its admins may have told the bot to keep quiet.
        return Profile(modes={"": Mode.ASKED}, read_token=row["read_token"] or "", admin_token=row["admin_token"] or "")


def damaged_rows(database: Path) -> list[DamagedRow]:
    """Reads every page and document. Raises Damaged if the file itself is."""
    with explained(database), closing(_connect(database)) as connection:
        if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise Damaged(f"The database {database} is damaged. Stop the bot and restore a file from backups.")
        return [
            DamagedRow(table, group_id, row_id)
            for table in ("groups", *PARSERS)
            for group_id, row_id, doc in connection.execute(f"SELECT {_group_column(table)}, id, doc FROM {table}")
            if not _is_sound(table, doc)
        ]


async def repair(database: Database, rows: Sequence[DamagedRow], backups: Sequence[Path]) -> int:
    """Take each row from the first backup that has it whole, or else remove it. Returns how many were restored."""
    restored = 0
    for row in rows:
        doc = await asyncio.to_thread(_from_backups, row, backups)
        restored += doc is not None
        where, key = f"WHERE {_group_column(row.table)} = ? AND id = ?", (row.group, row.id)
        if doc is None and row.table == "groups":
            (stored,) = await database.rows("SELECT * FROM groups WHERE id = ?", row.id)
            doc = dump(parse_profile(stored, set()))
        mending: Statement = (f"DELETE FROM {row.table} {where}", [key])
        if doc is not None:
            mending = (f"UPDATE {row.table} SET doc = ? {where}", [(doc, *key)])
        async with database.transaction() as connection:
            await execute(connection, [mending])
            # Without a journal entry, so that the group is read afresh.
            await connection.execute("UPDATE groups SET revision = revision + 1 WHERE id = ?", [row.group])
    return restored


async def blank(database: Database, group_id: str, rows: Iterable[tuple[str, str]]) -> None:
    """Nobody can tell whose words a damaged row holds, so an erasure takes them all. A repair can still restore it."""
    async with database.transaction() as connection:
        for table, row_id in rows:
            if table not in ("groups", "members"):
                await connection.execute(
                    f"UPDATE {table} SET doc = '' WHERE group_id = ? AND id = ?", [group_id, row_id]
                )
            if table == "entries":
                await connection.execute("DELETE FROM wording_keys WHERE group_id = ? AND id = ?", [group_id, row_id])


def _from_backups(row: DamagedRow, backups: Sequence[Path]) -> str | None:
    query = f"SELECT doc FROM {row.table} WHERE {_group_column(row.table)} = ? AND id = ?"
    for backup in backups:
        with suppress(sqlite3.DatabaseError), closing(_connect(backup)) as connection:
            for (doc,) in connection.execute(query, [row.group, row.id]):
                if _is_sound(row.table, doc):
                    return str(doc)
    return None


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path)
    connection.text_factory = lambda text: text.decode("utf-8", "replace")
    return connection


def _group_column(table: str) -> str:
    return "id" if table == "groups" else "group_id"


def _is_sound(table: str, doc: str) -> bool:
    try:
        parse(Profile, doc) if table == "groups" else PARSERS[table](doc)
    except ValueError:
        return False
    return True
