"""Whom the bot may write to unasked, and which outages they have been told of."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from core.chat.text import Language
from core.faq.literal import digest
from core.store.database import Database


@dataclass(frozen=True, slots=True)
class Subscriber:
    """Someone who has opened a private chat with the bot. Only admins are written to."""

    member: str
    since: datetime
    language: Language
    stopped: bool = False


class Subscribers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, one: Subscriber) -> None:
        values = (digest(one.member), one.since.timestamp(), one.language, one.stopped)
        await self._database.rows("INSERT OR REPLACE INTO subscribers VALUES (?, ?, ?, ?)", *values)

    async def among(self, members: Iterable[str]) -> list[Subscriber]:
        ids = {digest(member): member for member in members}
        query = "SELECT * FROM subscribers WHERE id IN (SELECT value FROM json_each(?))"
        rows = await self._database.rows(query, json.dumps(list(ids)))
        return [
            Subscriber(ids[id_], datetime.fromtimestamp(since, UTC), "zh" if language == "zh" else "en", bool(stopped))
            for id_, since, language, stopped in rows
        ]

    async def any_before(self, time: datetime) -> bool:
        query = "SELECT 1 FROM subscribers WHERE since < ? AND NOT stopped LIMIT 1"
        return bool(await self._database.rows(query, time.timestamp()))


async def told_outages(database: Database) -> set[str]:
    return {row[0] for row in await database.rows("SELECT platform FROM outages")}


async def note_outage(database: Database, platform: str, is_told: bool) -> None:
    query = "INSERT OR IGNORE INTO outages VALUES (?)" if is_told else "DELETE FROM outages WHERE platform = ?"
    await database.rows(query, platform)
