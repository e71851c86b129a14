"""Format 1 kept bare ids. Those whose words are still in a turn or an entry get a fingerprint."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from datetime import UTC, datetime, timedelta
from typing import Any

from aiosqlite import Connection

from core.chat.identity import Fingerprint
from core.chat.message import Message


async def add_fingerprints(connection: Connection) -> None:
    for (group_id,) in await connection.execute_fetchall("SELECT id FROM groups"):
        known: dict[str, Fingerprint] = {}
        for table in ("entries", "turns"):
            for (doc,) in await connection.execute_fetchall(f"SELECT doc FROM {table} WHERE group_id = ?", [group_id]):
                # A damaged row is reported when its group is read.
                with suppress(ValueError, KeyError, TypeError):
                    known |= {message.id: Fingerprint.of(message) for message in _messages(json.loads(doc))}
        times = [fingerprint.time for fingerprint in known.values()]
        for (monday,) in await connection.execute_fetchall("SELECT id FROM weeks WHERE group_id = ?", [group_id]):
            times.append((datetime.fromisoformat(monday).replace(tzinfo=UTC) + timedelta(days=8)).timestamp())
        latest = min(max(times, default=time.time()), time.time())
        await connection.execute("UPDATE seen SET time = ? WHERE group_id = ?", [latest, group_id])
        await connection.executemany(
            "UPDATE seen SET (time, text, member, sender) = (?, ?, ?, ?) WHERE group_id = ? AND id = ?",
            [(*astuple(fingerprint), group_id, message_id) for message_id, fingerprint in known.items()],
        )


def _messages(value: Any) -> Iterator[Message]:
    """A turn's message and an entry's excerpts are the objects with a sender."""
    if isinstance(value, dict) and "sender" in value:
        yield Message(
            group="",
            id=value["id"],
            time=datetime.fromisoformat(value["time"]),
            sender=value["sender"],
            sender_id=value.get("member") or value.get("sender_id", ""),
            text=value["text"],
        )
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _messages(child)
