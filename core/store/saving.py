"""A group's changes as SQL."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple
from typing import Any, TypeVar

from aiosqlite import Connection

from core.chat.events import ChatEvent, Pinned
from core.chat.identity import Fingerprint
from core.chat.message import Message
from core.group import CHAT_LANES, Group, StoredTurn
from core.group.quotes import opening
from core.matcher import Embedding
from core.store.documents import EXPIRING_TABLES, PLAIN_TABLES, dump, dump_turn
from core.store.pictures import without_unnamed
from core.tracked import Tracked

Row = TypeVar("Row")
Statement = tuple[str, list[tuple[Any, ...]]]
# Row ids by table.
Written = dict[str, list[str]]

_REVISIONS_JOURNALLED = 500


def group_values(group: Group) -> tuple[Any, ...]:
    """The columns of `groups` after its id and revision."""
    profile, faq = group.profile, group.faq
    tokens = (profile.read_token or None, profile.admin_token or None)
    return (group.last_position, faq.last_id, faq.embedded_by, *tokens, dump(profile))


def take_changes(group: Group, events: Sequence[ChatEvent]) -> tuple[list[Statement], Written]:
    """Statements that write what has changed since the last call, and the rows that others must reread."""

    def write(table: str, columns: str, rows: Tracked[Row], values: Callable[[Row], Iterable[Sequence[Any]]]) -> None:
        changed, rows.changed = sorted(rows.changed), set()
        if changed and table not in ("seen", "turns", "askings"):
            written[table] = changed
        new = [(group.id, key, *value) for key in changed if key in rows for value in values(rows[key])]
        names = ["group_id", "id", *columns.split()]
        statements.append((f"DELETE FROM {table} WHERE group_id = ? AND id = ?", [(group.id, key) for key in changed]))
        statements.append((f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})", new))

    statements: list[Statement] = []
    written: Written = {}
    write("seen", "source time text member sender", _newly_seen(group, events), lambda values: [values])
    write("turns", "lane position time member sender opening stored doc", group.turns, _turn_values)
    write("askings", "open doc", group.askings, lambda asking: [(asking.open, dump(asking))])
    write(
        "entries", "published in_review doc", group.faq.entries, lambda e: [(bool(e.answer), bool(e.proposal), dump(e))]
    )
    write("wording_keys", "wording terms vector", group.faq.embeddings, _key_values)
    for table in PLAIN_TABLES:
        if table in EXPIRING_TABLES:
            write(table, "time doc", getattr(group, table), lambda row: [(row.time.timestamp(), dump(row))])
        else:
            write(table, "doc", getattr(group, table), lambda row: [(dump(row),)])
    if any(rows for _, rows in statements):
        statements.append(without_unnamed(group.id))
    return [(query, rows) for query, rows in statements if rows], written


def new_revision(group_id: str, written: Written) -> list[Statement]:
    """For a change made in SQL: whoever has the group in memory rereads its windows and these rows."""
    return [
        ("UPDATE groups SET revision = revision + 1 WHERE id = ?", [(group_id,)]),
        *journalled(group_id, written),
    ]


def journalled(group_id: str, written: Written) -> list[Statement]:
    """After the revision is raised."""
    oldest = f"(SELECT revision FROM groups WHERE id = ?1) - {_REVISIONS_JOURNALLED}"
    return [
        ("INSERT INTO journal SELECT id, revision, ? FROM groups WHERE id = ?", [(json.dumps(written), group_id)]),
        (f"DELETE FROM journal WHERE group_id = ?1 AND revision <= {oldest}", [(group_id,)]),
    ]


async def execute(connection: Connection, statements: Iterable[Statement]) -> None:
    for query, rows in statements:
        await connection.executemany(query, rows)


def _newly_seen(group: Group, events: Sequence[ChatEvent]) -> Tracked[tuple[Any, ...]]:
    """What is not a message, such as a pin, has no fingerprint."""
    messages = {event.id: event for event in reversed(events) if isinstance(event, Message)}
    pins = {event.key: event.message.source for event in events if isinstance(event, Pinned)}
    seen: Tracked[tuple[Any, ...]] = Tracked()
    for key in group.seen.changed:
        if message := messages.get(key):
            seen[key] = (message.source, *astuple(Fingerprint.of(message)))
        else:
            seen[key] = (pins.get(key, ""), time.time(), None, 0, 0)
    group.seen.changed = set()
    return seen


def _turn_values(stored: StoredTurn) -> list[tuple[Any, ...]]:
    message = stored.turn.message
    about = (message.time.timestamp(), message.member, message.sender, opening(message.text))
    # Imported chat is old already, and is kept from the day of its import.
    since = min(time.time(), about[0]) if stored.lane.startswith(CHAT_LANES) else time.time()
    return [(stored.lane, stored.position, *about, since, dump_turn(stored))]


def _key_values(keys: dict[str, Embedding]) -> list[tuple[Any, ...]]:
    return [(wording, key.terms, key.vector.tobytes()) for wording, key in keys.items()]
