"""The store: a change to a group commits whole or not at all, whichever process makes it."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any, TypeVar

from core.chat.events import ChatEvent
from core.errors import UserError
from core.group import Group, Profile
from core.store.damage import parse_profile
from core.store.database import Database, open_database
from core.store.documents import GROUP_TABLES
from core.store.loading import catch_up, fetch_referred, fill, read_tables, read_windows, written_since
from core.store.retention import delete_expired
from core.store.saving import Statement, Written, execute, group_values, journalled, take_changes
from core.store.sharing import read_sources, take_sources
from core.store.turnstile import Turnstile

Result = TypeVar("Result")

DAMAGED_ROWS = "Some stored rows are damaged and left out. Run `groupfaq doctor`."
_GROUPS_IN_MEMORY = 2000
_IDLE_SECONDS = 3600

log = logging.getLogger(__name__)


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
    # Rows of a change that was not committed, which are to be read again.
    uncommitted: Written | None = None
    used: float = 0.0


class Store:
    def __init__(self, database: Database, zone: tzinfo | None = None) -> None:
        self.database = database
        self.turnstile = Turnstile(database.path.with_name("importing"))
        # What is wrong now, for /health and the log. It quotes no chat.
        self.faults: set[str] = set()
        self._zone = zone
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

        def run(loaded: _Loaded) -> tuple[Result, list[Statement]]:
            try:
                result = change(loaded.group)
            finally:
                statements, loaded.uncommitted = take_changes(loaded.group, events)
            return result, statements

        async with self._locks[group_id], self.turnstile.turn(group_id):
            # Out of the cache meanwhile, so that a failure leaves nothing half changed.
            loaded = self._loaded.pop(group_id, None)
            while True:
                loaded = await self._load(group_id, loaded, create, events, members)
                try:
                    result, statements = await asyncio.to_thread(run, loaded)
                except UserError:
                    self._keep(loaded)
                    raise
                if await self._commit(loaded, [*statements, *also]):
                    loaded.uncommitted = None
                    loaded.group.shrink()
                    self._keep(loaded)
                    return result

    async def profiles(self) -> dict[str, Profile]:
        """In the order in which the groups were first stored."""
        rows = await self.database.rows("SELECT * FROM groups ORDER BY rowid")
        return {row["id"]: parse_profile(row, set()) for row in rows}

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

    async def groups_with_erasures(self) -> list[str]:
        return [row[0] for row in await self.database.rows("SELECT DISTINCT group_id FROM erasures")]

    async def groups_lacking_vectors(self, version: str) -> list[str]:
        query = (
            "SELECT id FROM groups AS g WHERE EXISTS (SELECT 1 FROM entries AS e WHERE e.group_id = g.id AND "
            "(key_version != ? OR NOT EXISTS (SELECT 1 FROM wording_keys WHERE group_id = g.id AND id = e.id)))"
        )
        return [row[0] for row in await self.database.rows(query, version)]

    async def sweep(self, now: datetime) -> None:
        """Delete what is past its retention."""
        async with self.database.transaction() as connection:
            deleted = await delete_expired(connection, now)
        if deleted:
            await self.scrub()
        idle_since = time.monotonic() - _IDLE_SECONDS
        self._loaded = {id_: loaded for id_, loaded in self._loaded.items() if loaded.used > idle_since}

    async def scrub(self) -> None:
        """Remove what deleted rows have left in the files. A bot rebuilds the database itself, once a day."""
        if not any(profile.present for profile in (await self.profiles()).values()):
            await self.database.rebuild()
        await self.database.empty_log()

    async def clear(self, group_id: str) -> None:
        """Delete all but the group's profile."""
        # Without a journal entry, so that the group is read afresh.
        await self._delete(group_id, GROUP_TABLES, "UPDATE groups SET revision = revision + 1 WHERE id = ?")

    async def delete(self, group_id: str) -> None:
        await self._delete(group_id, (*GROUP_TABLES, "inbox", "journal"), "DELETE FROM groups WHERE id = ?")

    def report(self, fault: str) -> None:
        if fault not in self.faults:
            self.faults.add(fault)
            log.error("%s", fault)

    async def _delete(self, group_id: str, tables: Sequence[str], then: str) -> None:
        async with self._locks[group_id], self.database.transaction() as connection:
            for table in (*tables, "pictures"):
                await connection.execute(f"DELETE FROM {table} WHERE group_id = ?", [group_id])
            await connection.execute(then, [group_id])

    def _keep(self, loaded: _Loaded) -> None:
        loaded.used = time.monotonic()
        self._loaded[loaded.group.id] = loaded
        if len(self._loaded) > _GROUPS_IN_MEMORY:
            del self._loaded[next(iter(self._loaded))]

    async def _load(
        self, group_id: str, loaded: _Loaded | None, create: bool, events: Sequence[ChatEvent], members: Sequence[str]
    ) -> _Loaded:
        tables = written = None
        async with self.database.transaction(write=False) as connection:
            row = next(iter(await connection.execute_fetchall("SELECT * FROM groups WHERE id = ?", [group_id])), None)
            if row is None:
                if not create:
                    raise UnknownGroup(group_id)
                return _Loaded(Group(group_id, self._zone), 0, ())
            if loaded is None or loaded.revision != row["revision"] or loaded.uncommitted is not None:
                if loaded and loaded.group.faq.embedded_by == row["key_version"]:
                    written = await written_since(connection, row, loaded.revision, loaded.uncommitted or {})
                group = loaded.group if loaded and written is not None else Group(group_id, self._zone)
                await read_windows(connection, group, row)
                tables = await read_tables(connection, group, written)
                loaded = _Loaded(group, row["revision"], group_values(group))
            await fetch_referred(connection, loaded.group, events, members)
            sources = await read_sources(connection, loaded.group)
        if sources is not None:
            await asyncio.to_thread(take_sources, loaded.group, sources)
        if tables is not None and written is not None:
            await asyncio.to_thread(catch_up, loaded.group, tables, written)
        elif tables is not None:
            await asyncio.to_thread(fill, loaded.group, tables)
        if loaded.group.damaged:
            self.report(DAMAGED_ROWS)
        return loaded

    async def _commit(self, loaded: _Loaded, statements: Sequence[Statement]) -> bool:
        group_id, values = loaded.group.id, group_values(loaded.group)
        if not statements and values == loaded.values:
            return True
        # A group that is deleted and made again must never reach a revision that another process remembers.
        revision = loaded.revision + 1 if loaded.revision else time.time_ns() // 1000
        query = (
            "UPDATE groups SET (revision, last_position, last_id, key_version, read_token, admin_token, doc) = "
            "(?2, ?3, ?4, ?5, ?6, ?7, ?8) WHERE id = ?1 AND revision = ?2 - 1"
            if loaded.revision
            else "INSERT OR IGNORE INTO groups VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        )
        async with self.database.transaction() as connection:
            if not (await connection.execute(query, [group_id, revision, *values])).rowcount:
                return False
            await execute(connection, [*journalled(group_id, loaded.uncommitted or {}), *statements])
        loaded.revision, loaded.values = revision, values
        return True


@asynccontextmanager
async def open_store(path: Path, durable: bool = True, zone: tzinfo | None = None) -> AsyncIterator[Store]:
    """`zone` is for groups that have none of their own."""
    async with open_database(path, durable) as database:
        yield Store(database, zone)
