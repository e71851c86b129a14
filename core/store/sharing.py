"""Reading the entries that other groups share with one, without waiting for those groups."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from aiosqlite import Connection

from core.group import Group
from core.store.damage import parse_profile, parse_rows
from core.store.loading import parse_embeddings, rows_by_ids, written_since


@dataclass(frozen=True, slots=True)
class SourceRows:
    id: str
    revision: int
    embedded_by: str
    # The ids of the entries that have changed; None where all are read.
    written: Sequence[str] | None
    entries: Sequence[sqlite3.Row]
    embeddings: list[sqlite3.Row]


async def read_sources(connection: Connection, group: Group) -> list[SourceRows] | None:
    """What has changed in the groups that share with this one. None where nothing has."""
    known, sources = group.shared.sources, []
    for source_id in group.profile.shared_from:
        if not (row := await _current_row(connection, source_id)):
            continue
        source, ids = known.get(row["id"]), None
        if source and (written := await written_since(connection, row, source.revision, {})) is not None:
            ids = written["entries"]
            if not ids:
                source.revision = row["revision"]
        entries, embeddings = [await _rows(connection, table, row["id"], ids) for table in ("entries", "wording_keys")]
        sources.append(SourceRows(row["id"], row["revision"], row["key_version"], ids, entries, embeddings))
    is_current = known.keys() == {rows.id for rows in sources} and all(rows.written == [] for rows in sources)
    return None if is_current else sources


def take_sources(group: Group, sources: Sequence[SourceRows]) -> None:
    shared = group.shared
    for rows in sources:
        shared.faq.embedded_by = shared.faq.embedded_by or rows.embedded_by
        embeddings = parse_embeddings(rows.embeddings) if rows.embedded_by == shared.faq.embedded_by else {}
        entries = parse_rows("entries", (row for row in rows.entries if row["published"]), set())
        shared.take(rows.id, rows.revision, entries, embeddings, rows.written)
    shared.merge({rows.id for rows in sources})


async def _current_row(connection: Connection, group_id: str) -> sqlite3.Row | None:
    """Of the supergroup, where the group has become one."""
    for row in await connection.execute_fetchall("SELECT * FROM groups WHERE id = ?", [group_id]):
        moved_to = parse_profile(row, set()).moved_to
        return await _current_row(connection, moved_to) if moved_to else row
    return None


async def _rows(connection: Connection, table: str, group_id: str, ids: Sequence[str] | None) -> list[sqlite3.Row]:
    if ids is None:
        return list(await connection.execute_fetchall(f"SELECT * FROM {table} WHERE group_id = ?", [group_id]))
    return list(await rows_by_ids(connection, f"* FROM {table}", group_id, ids))
