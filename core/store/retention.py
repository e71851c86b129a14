"""Deleting text whose time is up."""

from datetime import datetime

from aiosqlite import Connection

from core.group import FILE_LANES, RETENTION
from core.store.documents import EXPIRING_TABLES
from core.store.pictures import without_unnamed
from core.store.saving import Statement, Written, execute, new_revision

_CLOCK_SLACK_SECONDS = 86_400
_ASKINGS_WITHOUT_A_QUESTION = (
    f'DELETE FROM askings WHERE (NOT open OR instr(doc, \'"lane":"{FILE_LANES}\')) AND NOT EXISTS '
    "(SELECT 1 FROM turns WHERE turns.group_id = askings.group_id AND turns.id = askings.id)"
)
# The column that each table's retention counts from.
_AGES = {"turns": "stored", "inbox": "stored", **dict.fromkeys(EXPIRING_TABLES, "time")}


async def delete_expired(connection: Connection, now: datetime) -> bool:
    """Returns whether there was anything."""
    cutoff, changes_before = (now - RETENTION).timestamp(), connection.total_changes
    expired: dict[str, Written] = {}
    for table in EXPIRING_TABLES:
        query = f"SELECT group_id, id FROM {table} WHERE time < ?"
        for group_id, row_id in await connection.execute_fetchall(query, [cutoff]):
            expired.setdefault(group_id, {}).setdefault(table, []).append(row_id)
    for (group_id,) in await connection.execute_fetchall("SELECT group_id FROM turns WHERE stored < ?", [cutoff]):
        expired.setdefault(group_id, {})
    for table, column in _AGES.items():
        await connection.execute(f"DELETE FROM {table} WHERE {column} < ?", [cutoff])
    for group_id, written in expired.items():
        await execute(connection, new_revision(group_id, written))
    if expired:
        await connection.execute(_ASKINGS_WITHOUT_A_QUESTION)
        await execute(connection, map(without_unnamed, expired))
    deleted = connection.total_changes > changes_before
    # What was stored under a clock that ran ahead would otherwise wait for that day to come.
    for table, column in _AGES.items():
        query = f"UPDATE {table} SET {column} = ?1 WHERE {column} > ?1 + {_CLOCK_SLACK_SECONDS}"
        await connection.execute(query, [now.timestamp()])
    return deleted


def without_chat() -> list[str]:
    """For a daily backup, in which nothing can expire."""
    return [f"DELETE FROM {table}" for table in (*_AGES, "askings", "journal")]


def after_import(group_id: str, now: datetime, is_live: bool) -> list[Statement]:
    """Keep of imported chat only what the next export may go on from, and what live chat may still quote.

    That is the open windows, and the last week's questions that became entries, for an answer that quotes one.
    """
    ours = f"group_id = ?1 AND lane LIKE '{FILE_LANES}%'"
    listed = "SELECT value FROM askings, json_each(doc, '$.{}') WHERE group_id = ?1 AND json_valid(doc) AND {}"
    in_an_entry = "json_extract(doc, '$.entry') != ''"
    last_week = f"(SELECT max(time) FROM turns WHERE {ours}) - {RETENTION.total_seconds()}"
    deletion = (
        f"DELETE FROM turns WHERE {ours} AND NOT (?2 AND time >= ?3) "
        f"AND id NOT IN ({listed.format('parts', 'open')} UNION {listed.format('candidates', 'open')}) "
        f"AND NOT (time >= {last_week} AND id IN ({listed.format('parts', in_an_entry)}))"
    )
    return [(deletion, [(group_id, is_live, (now - RETENTION).timestamp())]), *_tidied(group_id)]


def without_imported_chat(group_id: str) -> list[Statement]:
    return [(f"DELETE FROM turns WHERE group_id = ? AND lane LIKE '{FILE_LANES}%'", [(group_id,)]), *_tidied(group_id)]


def _tidied(group_id: str) -> list[Statement]:
    return [(f"{_ASKINGS_WITHOUT_A_QUESTION} AND group_id = ?", [(group_id,)]), *new_revision(group_id, {})]
