"""Making the database, and copies of it while it may be in use."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from filelock import AsyncFileLock, FileLock

from core.errors import UserError
from core.store.database import Damaged, Database, explained
from core.store.pictures import Pictures, erase_from_backup, without_unnamed
from core.store.retention import without_chat

DAILY_BACKUPS = 7

log = logging.getLogger(__name__)


def backups_folder(database: Path) -> Path:
    return database.with_name("backups")


def backups_of(database: Path) -> list[Path]:
    """Daily and manual ones, newest first."""
    return sorted(backups_folder(database).glob("*.db"), key=lambda file: file.stem.partition("-")[2], reverse=True)


def backups_lock(database: Path) -> AsyncFileLock:
    """So that no copy is made while words are being erased from the others."""
    return AsyncFileLock(database.with_name("backups.lock"))


def ensure_database(database: Path) -> None:
    """It appears with its header written, so an empty file is always a damaged one."""
    database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not database.exists():
        if backups := backups_of(database):
            raise UserError(
                f"The database {database} is missing. "
                f"Copy {backups[0]} there, or move the backups away to start afresh."
            )
        with FileLock(database.with_name("new.lock")), explained(database):
            if not database.exists():
                with written_whole(database) as partial, closing(sqlite3.connect(partial)) as connection:
                    connection.execute("PRAGMA journal_mode = WAL")
    if not database.stat().st_size:
        raise UserError(f"The database {database} is damaged: it is empty. Restore a backup, or remove it.")


def back_up(database: Path, target: Path, with_chat: bool = True) -> None:
    """The target appears whole or not at all, and never replaces a file."""
    if target.exists():
        raise UserError(f"{target} already exists. Name a new file.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(target) as partial:
            with closing(sqlite3.connect(database)) as connection:
                connection.execute("VACUUM INTO ?", [str(partial)])
            if not with_chat:
                with closing(sqlite3.connect(partial)) as connection:
                    connection.executescript(";".join(["PRAGMA journal_mode = OFF", *without_chat()]))
                    for (group_id,) in connection.execute("SELECT DISTINCT group_id FROM pictures").fetchall():
                        connection.executemany(*without_unnamed(group_id))
                    connection.executescript("DELETE FROM dropped_pictures; VACUUM")
    except (OSError, sqlite3.DatabaseError) as error:
        raise UserError(f"Could not write the backup {target}: {error}") from error


def daily_backup(database: Path, today: date) -> Path:
    return backups_folder(database) / f"daily-{today.isoformat()}.db"


def keep_daily_backup(database: Path, today: date) -> None:
    """One from the future, made under a wrong clock, would otherwise outlast all the others."""
    if not (target := daily_backup(database, today)).exists():
        back_up(database, target, with_chat=False)
    dailies = sorted(target.parent.glob("daily-????-??-??.db"))
    for old in set(dailies) - set(dailies[: dailies.index(target) + 1][-DAILY_BACKUPS:]):
        old.unlink()


async def erase_dropped_pictures(database: Database) -> None:
    """From the backups, but for any that is held again, or by another group. It can be done again after a crash."""
    pictures = Pictures(database)
    if dropped := await pictures.dropped():
        async with backups_lock(database.path):
            remove_unfinished_backups(database.path)
            gone = [id_ for id_ in dropped if not await pictures.holds(id_)]
            for backup in backups_of(database.path):
                try:
                    await asyncio.to_thread(erase_from_backup, backup, gone)
                except Damaged:
                    log.warning("Removed the backup %s, which is too damaged to erase a picture from", backup)
                    backup.unlink()
            await pictures.mark_erased(dropped)


def remove_unfinished_backups(database: Path) -> None:
    for partial in backups_folder(database).glob("*.partial*"):
        partial.unlink(missing_ok=True)


@contextmanager
def written_whole(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """A file to write, which then takes the target's place."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        partial.touch(mode=mode)
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
