"""The SQLite connection: transactions, migrations, and failures that the operator can mend."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path

import aiosqlite

from core.errors import UserError
from core.store.migrations import FORMAT, migrate_to

_BUSY_SECONDS = 10.0
# A checkpoint keeps writers out while it waits for readers.
_CHECKPOINT_SECONDS = 0.1

_CURES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full. Free some space",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space",
    sqlite3.SQLITE_READONLY: "is read-only. Give this user the right to write to it",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that this user may write to its folder",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a backup",
    sqlite3.SQLITE_NOTADB: "is no groupfaq database. Restore a backup, or set another data_dir",
}


class StoreUnavailable(UserError):
    """Nothing was changed, and the same work can be tried again."""


class Damaged(StoreUnavailable):
    """SQLite cannot make sense of the file."""


class Database:
    def __init__(self, path: Path, connection: aiosqlite.Connection) -> None:
        self.path = path
        self._connection = connection
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def transaction(self, write: bool = True) -> AsyncIterator[aiosqlite.Connection]:
        async with self._turn:
            with explained(self.path):
                try:
                    await self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield self._connection
                    await self._connection.commit()
                except BaseException:
                    await self._connection.rollback()
                    raise

    async def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        async with self._turn:
            with explained(self.path):
                return list(await self._connection.execute_fetchall(query, values))

    async def rebuild(self) -> None:
        """`secure_delete` misses the copies that SQLite leaves in a page's free space when it moves rows."""
        await asyncio.to_thread(self._beside, "VACUUM", _BUSY_SECONDS)

    async def make_one_file(self) -> None:
        """For a backup, which must not depend on a write-ahead log beside it."""
        await self.rows("PRAGMA journal_mode = DELETE")

    async def empty_log(self) -> bool:
        """The write-ahead log holds the text of deleted rows. False while another connection still reads from it."""
        ((busy, _, _),) = await asyncio.to_thread(self._beside, "PRAGMA wal_checkpoint(TRUNCATE)", _CHECKPOINT_SECONDS)
        return not busy

    def _beside(self, query: str, timeout: float) -> list[tuple[int, ...]]:
        """On a connection of its own, so that no group waits in line behind it."""
        with explained(self.path), closing(sqlite3.connect(self.path, timeout=timeout)) as connection:
            return connection.execute(query).fetchall()


@asynccontextmanager
async def open_database(path: Path, durable: bool = True) -> AsyncIterator[Database]:
    with explained(path):
        async with aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS) as connection:
            connection.row_factory = sqlite3.Row
            # A damaged byte must spoil one row, and not the query.
            connection.text_factory = lambda text: text.decode("utf-8", "replace")
            database = Database(path, connection)
            await _version(database)
            for pragma in ("journal_mode = WAL", f"synchronous = {'FULL' if durable else 'OFF'}", "secure_delete = ON"):
                await database.rows(f"PRAGMA {pragma}")
            await _migrate(database)
            yield database


async def _version(database: Database) -> int:
    version: int = (await database.rows("PRAGMA user_version"))[0][0]
    if version > FORMAT:
        raise UserError(f"{database.path} was written by a newer groupfaq (format {version}). Upgrade groupfaq.")
    return version


async def _migrate(database: Database) -> None:
    while await _version(database) < FORMAT:
        async with database.transaction() as connection:
            # Read again under the write lock: another process may be migrating too.
            ((version,),) = await connection.execute_fetchall("PRAGMA user_version")
            if version < FORMAT:
                await migrate_to(version + 1, connection)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cure := _CURES.get(code):
            kind = Damaged if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else StoreUnavailable
            raise kind(f"The database {path} {cure}.") from error
        raise
