"""Reading a group: what it always needs, then what the events at hand refer to."""

import json
import sqlite3
import statistics
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from aiosqlite import Connection

from core.chat.events import Banned, ChatEvent, Edited, Pinned, Recalled
from core.chat.message import Message
from core.group import Group
from core.group.quotes import openings_meant
from core.matcher import Embedding
from core.store.damage import parse_profile, parse_rows
from core.store.documents import PLAIN_TABLES
from core.store.saving import Written
from core.tracked import Tracked
from core.windows.window import RECENT_TURNS

Tables = dict[str, list[sqlite3.Row]]


async def read_windows(connection: Connection, group: Group, row: sqlite3.Row) -> None:
    """With the group's own `row`."""
    group.profile = parse_profile(row, group.damaged)
    group.last_position, group.faq.last_id = row["last_position"], row["last_id"]
    group.faq.embedded_by = row["key_version"]
    group.unload_windows()
    for (lane,) in await connection.execute_fetchall("SELECT DISTINCT lane FROM turns WHERE group_id = ?", [group.id]):
        latest = await connection.execute_fetchall(
            "SELECT id, doc FROM turns WHERE group_id = ? AND lane = ? ORDER BY position DESC LIMIT ?",
            [group.id, lane, RECENT_TURNS],
        )
        group.recent[lane] = _add_turns(group, latest)[::-1]
    opened = await connection.execute_fetchall("SELECT id, doc FROM askings WHERE group_id = ? AND open", [group.id])
    await _add_askings(connection, group, opened)


async def written_since(connection: Connection, row: sqlite3.Row, revision: int, own: Written) -> Written | None:
    """The rows that later revisions wrote, and `own`. None if the journal does not reach back so far."""
    query = "SELECT doc FROM journal WHERE group_id = ? AND revision > ?"
    docs = [doc for (doc,) in await connection.execute_fetchall(query, [row["id"], revision])]
    if len(docs) != row["revision"] - revision:
        return None
    ids: dict[str, set[str]] = {}
    for written in (own, *map(json.loads, docs)):
        for table, keys in written.items():
            ids.setdefault(table, set()).update(keys)
    # An entry's keys are dropped when it is put, so the two are reread together.
    ids["entries"] = ids["wording_keys"] = ids.get("entries", set()) | ids.get("wording_keys", set())
    return {table: sorted(keys) for table, keys in ids.items()}


async def read_tables(connection: Connection, group: Group, only: Written | None) -> Tables:
    """Rows for `fill` or `catch_up`, which can take long and need no connection."""
    if only is not None:
        return {
            table: list(await rows_by_ids(connection, f"* FROM {table}", group.id, ids)) for table, ids in only.items()
        }
    return {
        table: list(await connection.execute_fetchall(f"SELECT * FROM {table} WHERE group_id = ?", [group.id]))
        for table in ("entries", "wording_keys", *PLAIN_TABLES)
    }


def fill(group: Group, tables: Tables) -> None:
    group.faq.load(parse_rows("entries", tables["entries"], group.damaged))
    group.faq.embeddings.load(parse_embeddings(tables["wording_keys"]))
    for table in PLAIN_TABLES:
        getattr(group, table).load(parse_rows(table, tables[table], group.damaged))


def catch_up(group: Group, tables: Tables, written: Written) -> None:
    """Make the `written` rows what the store has."""
    group.damaged -= {(table, key) for table, keys in written.items() for key in keys}
    entries = parse_rows("entries", tables["entries"], group.damaged)
    for entry_id in written["entries"]:
        group.faq.remove(entry_id)
        if entry_id in entries:
            group.faq.put(entries[entry_id])
    group.faq.embeddings.load(parse_embeddings(tables["wording_keys"]))
    group.faq.entries.changed, group.faq.embeddings.changed = set(), set()
    for table in PLAIN_TABLES.keys() & written.keys():
        rows: Tracked[Any] = getattr(group, table)
        for key in written[table]:
            rows.pop(key, None)
        rows.load(parse_rows(table, tables[table], group.damaged))
        rows.changed = set()


def parse_embeddings(rows: list[sqlite3.Row]) -> dict[str, dict[str, Embedding]]:
    """A damaged one is left out, and so made again."""
    keys: dict[str, dict[str, Embedding]] = {}
    size = statistics.mode([len(row["vector"]) for row in rows] or [0])
    for row in rows:
        with suppress(ValueError, TypeError):
            if len(row["vector"]) == size and isinstance(row["terms"], str):
                key = Embedding(row["wording"], np.frombuffer(row["vector"], np.float16), row["terms"])
                keys.setdefault(row["id"], {})[key.text] = key
    return keys


async def fetch_referred(
    connection: Connection, group: Group, events: Sequence[ChatEvent], members: Sequence[str]
) -> None:
    """The known ids among the events, the turns and questions that they quote or change, and the members' turns."""
    messages = [event for event in events if isinstance(event, Message)]
    times = {message.id: message.time.timestamp() for message in messages}
    known = await rows_by_ids(connection, "id, time, text FROM seen", group.id, times)
    # Format 1 put exports' ids among the live ones, where they must not hide a later message.
    group.seen.load({row["id"]: True for row in known if row["text"] is not None or times[row["id"]] <= row["time"]})
    pins = await rows_by_ids(
        connection, "id FROM seen", group.id, [one.key for one in events if isinstance(one, Pinned)]
    )
    group.seen.load({row["id"]: True for row in pins})

    quoted = {message.reply_to for message in messages if message.reply_to}
    for message in messages:
        if message.quote and all(openings := openings_meant(message.quote)):
            found = await connection.execute_fetchall(
                "SELECT id FROM turns WHERE group_id = ? AND opening BETWEEN ? AND ? "
                "ORDER BY sender = ? DESC, position DESC LIMIT 1",
                [group.id, *openings, message.quote.sender],
            )
            quoted.update(row["id"] for row in found)
    changed = {event.message.id for event in events if isinstance(event, Edited | Pinned)}
    changed |= {event.message_id for event in events if isinstance(event, Recalled)}
    await _fetch_turns(connection, group, quoted | changed)
    askings = {group.turns[id_].asking for id_ in quoted if id_ in group.turns} - {""} - group.askings.keys()
    await _add_askings(connection, group, await rows_by_ids(connection, "id, doc FROM askings", group.id, askings))

    for member in {*members, *(event.member for event in events if isinstance(event, Banned))}:
        query = "SELECT id, doc FROM turns WHERE group_id = ? AND member = ?"
        _add_turns(group, await connection.execute_fetchall(query, [group.id, member]))


async def _add_askings(connection: Connection, group: Group, rows: Iterable[sqlite3.Row]) -> None:
    askings = list(parse_rows("askings", rows, group.damaged).values())
    await _fetch_turns(connection, group, {turn_id for asking in askings for turn_id in asking.turn_ids})
    group.load_askings(sorted(askings, key=lambda a: group.turns[a.id].position if a.id in group.turns else 0))


async def _fetch_turns(connection: Connection, group: Group, ids: set[str]) -> None:
    missing = [turn_id for turn_id in ids if turn_id not in group.turns]
    _add_turns(group, await rows_by_ids(connection, "id, doc FROM turns", group.id, missing))


def _add_turns(group: Group, rows: Iterable[sqlite3.Row]) -> list[str]:
    by_id = {row["id"]: row for row in rows}
    new = parse_rows("turns", (row for turn_id, row in by_id.items() if turn_id not in group.turns), group.damaged)
    group.turns.load(new)
    return [turn_id for turn_id in by_id if turn_id in group.turns]


async def rows_by_ids(
    connection: Connection, selection: str, group_id: str, ids: Iterable[str]
) -> Iterable[sqlite3.Row]:
    if not (wanted := list(ids)):
        return []
    query = f"SELECT {selection} WHERE group_id = ? AND id IN (SELECT value FROM json_each(?))"
    return await connection.execute_fetchall(query, [group_id, json.dumps(wanted)])
