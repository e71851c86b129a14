"""The store: a change to a group commits whole or not at all, whichever process makes it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from core.chat.events import ChatEvent
from core.errors import UserError
from core.group import CHAT_LANES, RETENTION, Group, Profile
from core.store.database import Database, open_database
from core.store.documents import parse
from core.store.loading import fetch_referred, fill, read_group
from core.store.saving import GROUP_TABLES, Statement, group_values, take_changes

Result = TypeVar("Result")

_GROUPS_IN_MEMORY = 2000
_IDLE_SECONDS = 3600


class UnknownGroup(UserError):
    def __init__(self, group_id: str) -> None:
        super().__init__(f"There is no group {group_id!r}. `groupfaq groups` lists them.")


@dataclass(frozen=True, slots=True)
class Summary:
    id: str
    profile: Profile
    published: int
    in_review: int
    unanswered: int


@dataclass(slots=True)
class _Loaded:
    group: Group
    # 0 for a group that is not stored yet.
    revision: int
    values: tuple[Any, ...]
    used: float = 0.0


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._loaded: dict[str, _Loaded] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def update(
        self,
        group_id: str,
        change: Callable[[Group], Result],
        *,
        create: bool = False,
        events: Sequence[ChatEvent] = (),
        members: Sequence[str] = (),
        also: Sequence[Statement] = (),
    ) -> Result:
        """Run `change` in a thread, and commit what it changed together with `also`. For reading too.

        The group comes with what `events` refer to, and with every kept turn of `members`. If another process
        commits first, `change` runs again on the newer group, so it may have no other effects.
        """

        def run(group: Group) -> tuple[Result, list[Statement]]:
            return change(group), take_changes(group)

        async with self._locks[group_id]:
            while True:
                # Out of the cache until it is committed, so that a failure leaves nothing half changed.
                loaded = await self._load(group_id, self._loaded.pop(group_id, None), create, events, members)
                result, statements = await asyncio.to_thread(run, loaded.group)
                if await self._commit(loaded, [*statements, *also]):
                    break
            loaded.group.shrink()
            loaded.used = time.monotonic()
            self._loaded[group_id] = loaded
            if len(self._loaded) > _GROUPS_IN_MEMORY:
                del self._loaded[next(iter(self._loaded))]
            return result

    async def profiles(self) -> dict[str, Profile]:
        """In the order in which the groups were first stored."""
        rows = await self.database.rows("SELECT id, doc FROM groups ORDER BY rowid")
        return {row["id"]: parse(Profile, row["doc"]) for row in rows}

    async def summaries(self) -> list[Summary]:
        rows = await self.database.rows(
            "SELECT group_id, sum(published), sum(in_review), sum(NOT published AND NOT in_review) "
            "FROM entries GROUP BY group_id"
        )
        counts = {row[0]: row[1:] for row in rows}
        profiles = await self.profiles()
        return [Summary(id_, p, *counts.get(id_, (0, 0, 0))) for id_, p in profiles.items() if not p.moved_to]

    async def group_by_token(self, token: str, admin: bool) -> str | None:
        rows = await self.database.rows(f"SELECT id FROM groups WHERE {'admin' if admin else 'read'}_token = ?", token)
        return rows[0]["id"] if rows else None

    async def groups_with_open_windows(self) -> list[str]:
        return [row[0] for row in await self.database.rows("SELECT DISTINCT group_id FROM askings WHERE open")]

    async def sweep(self, now: datetime, imported_into: Sequence[str] = ()) -> None:
        """Delete what is past its retention. An import that may be unfinished keeps its old turns for as long."""
        cutoff = (now - RETENTION).timestamp()
        async with self.database.transaction() as connection:
            await connection.execute(
                "DELETE FROM turns WHERE time < ?1 AND (stored < ?1 OR lane LIKE ?2 || '%')", [cutoff, CHAT_LANES]
            )
            await connection.executemany(
                "DELETE FROM turns WHERE group_id = ? AND time < ?", [(id_, cutoff) for id_ in imported_into]
            )
            await connection.execute(
                "DELETE FROM askings WHERE NOT open AND NOT EXISTS "
                "(SELECT 1 FROM turns WHERE turns.group_id = askings.group_id AND turns.id = askings.id)"
            )
            for table in ("replies", "undo"):
                expired = f"FROM {table} WHERE time < ?"
                await connection.execute(
                    f"UPDATE groups SET revision = revision + 1 WHERE id IN (SELECT group_id {expired})", [cutoff]
                )
                await connection.execute(f"DELETE {expired}", [cutoff])
        await self.database.scrub()
        idle_since = time.monotonic() - _IDLE_SECONDS
        self._loaded = {id_: loaded for id_, loaded in self._loaded.items() if loaded.used > idle_since}

    async def clear(self, group_id: str) -> None:
        """Delete all but the group's profile."""
        async with self._locks[group_id], self.database.transaction() as connection:
            for table in GROUP_TABLES:
                await connection.execute(f"DELETE FROM {table} WHERE group_id = ?", [group_id])
            await connection.execute("UPDATE groups SET revision = revision + 1 WHERE id = ?", [group_id])

    async def _load(
        self, group_id: str, loaded: _Loaded | None, create: bool, events: Sequence[ChatEvent], members: Sequence[str]
    ) -> _Loaded:
        tables = None
        async with self.database.transaction(write=False) as connection:
            row = next(iter(await connection.execute_fetchall("SELECT * FROM groups WHERE id = ?", [group_id])), None)
            if row is None:
                if not create:
                    raise UnknownGroup(group_id)
                return _Loaded(Group(group_id), 0, ())
            if loaded is None or loaded.revision != row["revision"]:
                group, tables = await read_group(connection, row)
                loaded = _Loaded(group, row["revision"], group_values(group))
            await fetch_referred(connection, loaded.group, events, members)
        if tables:
            await fill(loaded.group, tables)
        return loaded

    async def _commit(self, loaded: _Loaded, statements: Sequence[Statement]) -> bool:
        group_id, values = loaded.group.id, group_values(loaded.group)
        if not statements and values == loaded.values:
            return True
        async with self.database.transaction() as connection:
            written = await connection.execute(
                "INSERT INTO groups VALUES (?1, ?2 + 1, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE SET "
                "(revision, last_position, last_id, key_version, read_token, admin_token, doc) = "
                "(?2 + 1, ?3, ?4, ?5, ?6, ?7, ?8) WHERE revision = ?2",
                [group_id, loaded.revision, *values],
            )
            if not written.rowcount:
                return False
            for query, rows in statements:
                await connection.executemany(query, rows)
        loaded.revision, loaded.values = loaded.revision + 1, values
        return True


@asynccontextmanager
async def open_store(path: Path, durable: bool = True) -> AsyncIterator[Store]:
    async with open_database(path, durable) as database:
        yield Store(database)
