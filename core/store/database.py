"""The SQLite connection: transactions, migrations, and failures that the operator can mend."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiosqlite

from core.errors import UserError

MIGRATIONS = Path(__file__).parent / "migrations"
_BUSY_SECONDS = 10.0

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


class Database:
    def __init__(self, path: Path, connection: aiosqlite.Connection) -> None:
        self.path = path
        self._connection = connection
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def transaction(self, write: bool = True) -> AsyncIterator[aiosqlite.Connection]:
        async with self._turn, _explained(self.path):
            try:
                await self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield self._connection
                await self._connection.commit()
            except BaseException:
                await self._connection.rollback()
                raise

    async def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        async with self._turn, _explained(self.path):
            return list(await self._connection.execute_fetchall(query, values))

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds the text of deleted rows."""
        await self.rows("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def open_database(path: Path, durable: bool = True) -> AsyncIterator[Database]:
    async with _explained(path), aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS) as connection:
        connection.row_factory = sqlite3.Row
        database = Database(path, connection)
        await _version(database)
        for pragma in ("journal_mode = WAL", f"synchronous = {'FULL' if durable else 'OFF'}", "secure_delete = ON"):
            await database.rows(f"PRAGMA {pragma}")
        await _migrate(database)
        yield database


def _scripts() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))


async def _version(database: Database) -> int:
    version: int = (await database.rows("PRAGMA user_version"))[0][0]
    if version > len(_scripts()):
        raise UserError(f"{database.path} was written by a newer groupfaq (format {version}). Upgrade groupfaq.")
    return version


async def _migrate(database: Database) -> None:
    while await _version(database) < len(_scripts()):
        async with database.transaction() as connection:
            # Read again under the write lock: another process may be migrating too.
            ((version,),) = await connection.execute_fetchall("PRAGMA user_version")
            for script in _scripts()[version : version + 1]:
                for statement in script.read_text("utf-8").split(";\n"):
                    await connection.execute(statement)
                await connection.execute(f"PRAGMA user_version = {version + 1}")


@asynccontextmanager
async def _explained(path: Path) -> AsyncIterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if cure := _CURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise StoreUnavailable(f"The database {path} {cure}.") from error
        raise
