"""Telling apart the messages of a platform whose ids come round again, as QQ's do.

Each message leaves a row `id~n~stamp` in `seen`. The first with an id keeps it, and the n-th after it becomes `id~n`.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from aiosqlite import Connection

from core.chat.events import ChatEvent, Pinned, Recalled, ThumbedDown, ThumbedUp
from core.chat.message import Message
from core.faq.literal import digest
from core.store.database import Database


def platform_id(message_id: str) -> str:
    return message_id.partition("~")[0]


async def told_apart(database: Database, events: Sequence[ChatEvent]) -> list[ChatEvent]:
    """An id that an event refers to means the latest message to have it. Doing this twice gives the same."""
    async with database.transaction() as connection:
        return [await _told_apart(connection, event) for event in events]


async def after_last_known(database: Database, messages: Sequence[Message]) -> Sequence[Message]:
    """Of a group's messages in order, those after the last that has been taken."""
    async with database.transaction(write=False) as connection:
        for place, message in reversed(list(enumerate(messages))):
            stamps = await _stamps(connection, message.group, message.id)
            if (number := _number(stamps, message)) is not None and await _is_seen(connection, message, number):
                return messages[place + 1 :]
    return messages


async def note_deletion(database: Database, group: str, now: datetime) -> None:
    """So that the platform's history does not bring a deleted group back. The row belongs to no group."""
    await database.rows(
        "INSERT OR IGNORE INTO seen (group_id, id) VALUES ('', ?)", f"{digest(group)}~{now.timestamp()}"
    )


async def last_deletion(database: Database, group: str) -> datetime:
    query = "SELECT id FROM seen WHERE group_id = '' AND id BETWEEN ?1 || '~' AND ?1 || '~~'"
    times = (float(row["id"].rpartition("~")[2]) for row in await database.rows(query, digest(group)))
    return datetime.fromtimestamp(max(times, default=0), UTC)


async def _told_apart(connection: Connection, event: ChatEvent) -> ChatEvent:
    async def latest(message_id: str) -> str:
        return _numbered(message_id, max(await _stamps(connection, event.group, message_id), default=0))

    if isinstance(event, Recalled | ThumbedDown | ThumbedUp):
        return replace(event, message_id=await latest(event.message_id))
    if isinstance(event, Pinned):
        return replace(event, message=replace(event.message, id=await latest(event.message.id)))
    if not isinstance(event, Message):
        return event
    reply_to = event.reply_to and await latest(event.reply_to)
    stamps = await _stamps(connection, event.group, event.id)
    if (number := _number(stamps, event)) is None:
        number = max(stamps, default=-1) + 1
        mark = f"{event.id}~{number}~{_stamp(event)}"
        await connection.execute("INSERT INTO seen (group_id, id) VALUES (?, ?)", [event.group, mark])
    return replace(event, id=_numbered(event.id, number), reply_to=reply_to)


async def _stamps(connection: Connection, group: str, message_id: str) -> dict[int, str]:
    """By number. It is empty for a message that was taken without one, from a file or in format 1."""
    rows = await connection.execute_fetchall(
        "SELECT id FROM seen WHERE group_id = ?1 AND id = ?2 "
        "UNION ALL SELECT id FROM seen WHERE group_id = ?1 AND id BETWEEN ?2 || '~' AND ?2 || '~~'",
        [group, message_id],
    )
    marks = sorted((row["id"].split("~") for row in rows), key=len)
    return {int(mark[1]) if mark[1:] else 0: mark[2] if mark[2:] else "" for mark in marks}


def _number(stamps: dict[int, str], message: Message) -> int | None:
    """Its number, if it has come before. Without a stamp, only one from the history can have."""
    wanted = [_stamp(message), *([""] if message.missed else [])]
    return next((number for stamp in wanted for number in stamps if stamps[number] == stamp), None)


async def _is_seen(connection: Connection, message: Message, number: int) -> bool:
    query = "SELECT 1 FROM seen WHERE group_id = ? AND id = ?"
    return bool(await connection.execute_fetchall(query, [message.group, _numbered(message.id, number)]))


def _stamp(message: Message) -> str:
    """Only a byte of the sender goes in, so that it tells nothing about a member who is forgotten."""
    return f"{int(message.time.timestamp()):x}{zlib.crc32(message.member.encode()) % 256:02x}"


def _numbered(message_id: str, number: int) -> str:
    return f"{message_id}~{number}" if number else message_id
