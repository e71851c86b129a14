"""Reading a group: what it always needs, then what the events at hand refer to."""

import asyncio
import json
import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np
from aiosqlite import Connection

from core.chat.events import Banned, ChatEvent, Edited, Recalled
from core.chat.message import Message
from core.faq.entry import Entry
from core.group import Group, Member, Profile, Undo, Week
from core.group.quotes import openings_meant
from core.group.reply import Reply
from core.matcher import Embedding
from core.store.documents import parse, parse_turn
from core.windows.asking import Asking
from core.windows.window import RECENT_TURNS

_WHOLE_TABLES = ("entries", "wording_keys", "members", "replies", "undo", "weeks")


async def read_group(connection: Connection, row: sqlite3.Row) -> tuple[Group, dict[str, list[sqlite3.Row]]]:
    """The group with its windows, and the rows for `fill`, which can take long and needs no connection."""
    group = Group(row["id"])
    group.profile = parse(Profile, row["doc"])
    group.last_position, group.faq.last_id = row["last_position"], row["last_id"]
    group.faq.key_version = row["key_version"]
    for (lane,) in await connection.execute_fetchall("SELECT DISTINCT lane FROM turns WHERE group_id = ?", [group.id]):
        latest = await connection.execute_fetchall(
            "SELECT id, doc FROM turns WHERE group_id = ? AND lane = ? ORDER BY position DESC LIMIT ?",
            [group.id, lane, RECENT_TURNS],
        )
        group.recent[lane] = _add_turns(group, latest)[::-1]
    opened = await connection.execute_fetchall("SELECT doc FROM askings WHERE group_id = ? AND open", [group.id])
    await _add_askings(connection, group, opened)
    tables = {
        table: list(await connection.execute_fetchall(f"SELECT * FROM {table} WHERE group_id = ?", [group.id]))
        for table in _WHOLE_TABLES
    }
    return group, tables


async def fill(group: Group, tables: dict[str, list[sqlite3.Row]]) -> None:
    def parse_all() -> None:
        group.faq.load({row["id"]: parse(Entry, row["doc"]) for row in tables["entries"]})
        keys: dict[str, dict[str, Embedding]] = {}
        for row in tables["wording_keys"]:
            key = Embedding(row["text"], tuple(json.loads(row["words"])), np.frombuffer(row["vector"], np.float16))
            keys.setdefault(row["id"], {})[row["wording"]] = key
        group.faq.keys.load(keys)
        group.members.load({row["id"]: parse(Member, row["doc"]) for row in tables["members"]})
        group.replies.load({row["id"]: parse(Reply, row["doc"]) for row in tables["replies"]})
        group.undo.load({row["id"]: parse(Undo, row["doc"]) for row in tables["undo"]})
        group.weeks.load({row["id"]: parse(Week, row["doc"]) for row in tables["weeks"]})

    await asyncio.to_thread(parse_all)


async def fetch_referred(
    connection: Connection, group: Group, events: Sequence[ChatEvent], members: Sequence[str]
) -> None:
    """The known ids among the events, the turns and questions that they quote or change, and the members' turns."""
    messages = [event for event in events if isinstance(event, Message)]
    known = await _by_ids(connection, "id FROM seen", group, [message.id for message in messages])
    group.seen.load({row["id"]: True for row in known})

    quoted = {message.reply_to for message in messages if message.reply_to}
    for message in messages:
        if message.quote and all(openings := openings_meant(message.quote)):
            found = await connection.execute_fetchall(
                "SELECT id FROM turns WHERE group_id = ? AND opening BETWEEN ? AND ? "
                "ORDER BY sender = ? DESC, position DESC LIMIT 1",
                [group.id, *openings, message.quote.sender],
            )
            quoted.update(row["id"] for row in found)
    changed = {event.message.id for event in events if isinstance(event, Edited)}
    changed |= {event.message_id for event in events if isinstance(event, Recalled)}
    await _fetch_turns(connection, group, quoted | changed)
    askings = {group.turns[id_].asking for id_ in quoted if id_ in group.turns} - {""} - group.askings.keys()
    await _add_askings(connection, group, await _by_ids(connection, "doc FROM askings", group, askings))

    for member in {*members, *(event.member for event in events if isinstance(event, Banned))}:
        query = "SELECT id, doc FROM turns WHERE group_id = ? AND member = ?"
        _add_turns(group, await connection.execute_fetchall(query, [group.id, member]))


async def _add_askings(connection: Connection, group: Group, rows: Iterable[sqlite3.Row]) -> None:
    askings = [parse(Asking, row["doc"]) for row in rows]
    await _fetch_turns(connection, group, {turn_id for asking in askings for turn_id in asking.turn_ids})
    group.load_askings(sorted(askings, key=lambda a: group.turns[a.id].position if a.id in group.turns else 0))


async def _fetch_turns(connection: Connection, group: Group, ids: set[str]) -> None:
    missing = [turn_id for turn_id in ids if turn_id not in group.turns]
    _add_turns(group, await _by_ids(connection, "id, doc FROM turns", group, missing))


def _add_turns(group: Group, rows: Iterable[sqlite3.Row]) -> list[str]:
    docs = {row["id"]: row["doc"] for row in rows}
    new = {turn_id: parse_turn(doc) for turn_id, doc in docs.items() if turn_id not in group.turns}
    group.turns.load(new)
    group.unread.update(new)
    return list(docs)


async def _by_ids(connection: Connection, selection: str, group: Group, ids: Iterable[str]) -> Iterable[sqlite3.Row]:
    if not (wanted := list(ids)):
        return []
    query = f"SELECT {selection} WHERE group_id = ? AND id IN (SELECT value FROM json_each(?))"
    return await connection.execute_fetchall(query, [group.id, json.dumps(wanted)])
