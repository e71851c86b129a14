"""A group's changes as SQL."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from core.group import Group, StoredTurn
from core.group.quotes import opening
from core.matcher import Embedding
from core.store.documents import dump, dump_turn
from core.tracked import Tracked

Row = TypeVar("Row")
Statement = tuple[str, list[tuple[Any, ...]]]

GROUP_TABLES = ("seen", "turns", "askings", "entries", "wording_keys", "replies", "undo", "members", "weeks")


def group_values(group: Group) -> tuple[Any, ...]:
    """The columns of `groups` after its id and revision."""
    profile, faq = group.profile, group.faq
    tokens = (profile.read_token or None, profile.admin_token or None)
    return (group.last_position, faq.last_id, faq.key_version, *tokens, dump(profile))


def take_changes(group: Group) -> list[Statement]:
    """Statements that write what has changed since the last call."""

    def write(table: str, columns: str, rows: Tracked[Row], values: Callable[[Row], Iterable[Sequence[Any]]]) -> None:
        changed, rows.changed = sorted(rows.changed), set()
        new = [(group.id, key, *value) for key in changed if key in rows for value in values(rows[key])]
        names = ["group_id", "id", *columns.split()]
        statements.append((f"DELETE FROM {table} WHERE group_id = ? AND id = ?", [(group.id, key) for key in changed]))
        statements.append((f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})", new))

    statements: list[Statement] = []
    write("seen", "", group.seen, lambda _: [()])
    write("turns", "lane position time member sender opening doc", group.turns, _turn_values)
    write("askings", "open doc", group.askings, lambda asking: [(asking.open, dump(asking))])
    write(
        "entries", "published in_review doc", group.faq.entries, lambda e: [(bool(e.answer), bool(e.proposal), dump(e))]
    )
    write("wording_keys", "wording text words vector", group.faq.keys, _key_values)
    write("replies", "time doc", group.replies, lambda reply: [(reply.time.timestamp(), dump(reply))])
    write("undo", "time doc", group.undo, lambda undo: [(undo.time.timestamp(), dump(undo))])
    write("members", "doc", group.members, lambda member: [(dump(member),)])
    write("weeks", "doc", group.weeks, lambda week: [(dump(week),)])
    return [(query, rows) for query, rows in statements if rows]


def _turn_values(stored: StoredTurn) -> list[tuple[Any, ...]]:
    message = stored.turn.message
    about = (message.time.timestamp(), message.member, message.sender, opening(message.text))
    return [(stored.lane, stored.position, *about, dump_turn(stored))]


def _key_values(keys: dict[str, Embedding]) -> list[tuple[Any, ...]]:
    return [
        (wording, key.text, json.dumps(key.words, ensure_ascii=False), key.vector.tobytes())
        for wording, key in keys.items()
    ]
