"""Copies of a database that may be in use."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from core.errors import UserError

DAILY_BACKUPS = 7


def back_up(database: Path, target: Path) -> None:
    """The target appears whole or not at all, and never replaces a file."""
    if target.exists():
        raise UserError(f"{target} already exists. Name a new file.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM INTO ?", [str(partial)])
        partial.replace(target)
    except (OSError, sqlite3.DatabaseError) as error:
        raise UserError(f"Could not write the backup {target}: {error}") from error
    finally:
        if partial.exists():
            partial.unlink()


def keep_daily_backup(database: Path, folder: Path, today: date) -> None:
    if not (target := folder / f"daily-{today.isoformat()}.db").exists():
        back_up(database, target)
    for old in sorted(folder.glob("daily-????-??-??.db"))[:-DAILY_BACKUPS]:
        old.unlink()
