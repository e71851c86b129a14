"""What the running bot does for its data: erasing, expiring, checking and backing up."""

import asyncio
import logging
import time
from contextlib import suppress

from bot.clock import local_now
from core.erasing import complete_erasures
from core.errors import UserError
from core.store.backup import (
    backups_lock,
    daily_backup,
    erase_dropped_pictures,
    keep_daily_backup,
    remove_unfinished_backups,
)
from core.store.damage import DamagedRow, damaged_rows
from core.store.database import Damaged, StoreUnavailable
from core.store.pictures import Pictures
from core.store.store import DAMAGED_ROWS, Store

_UPKEEP_SECONDS = 3600
RETRY_SECONDS = 1.0
PICTURE_CHECK_SECONDS = 2.0
_RETRY_AFTER_FAILURE_SECONDS = 60
# Erasing rewrites whole files, so a flood of /forget gets at most this share of the time.
_ERASING_SHARE = 0.2
_SECONDS_BEFORE_REPLYING = 2
_DAMAGED_FILE = "The database is damaged. Stop the bot and restore a backup."

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._wanted, self._done = asyncio.Event(), asyncio.Event()
        self._has_checked = False

    async def erase_soon(self) -> None:
        """After a `/forget`. Waits a moment, so that in most cases "I have erased" is true of every file."""
        self._done.clear()
        self._wanted.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._done.wait(), _SECONDS_BEFORE_REPLYING)

    async def keep_erasing(self) -> None:
        while True:
            self._wanted.clear()
            started, pause = time.monotonic(), None
            try:
                await complete_erasures(self._store)
                await erase_dropped_pictures(self._store.database)
                if not await self._store.database.empty_log():
                    pause = RETRY_SECONDS
            except (UserError, OSError) as error:
                log.warning("Could not finish erasing, and will try again: %s", error)
                pause = _RETRY_AFTER_FAILURE_SECONDS
            if not self._wanted.is_set():
                self._done.set()
            await asyncio.sleep((time.monotonic() - started) * (1 / _ERASING_SHARE - 1))
            await self._until_wanted(pause)

    async def _until_wanted(self, pause: float | None) -> None:
        """Any commit may drop a picture, another process's too, so that is looked for."""
        while not self._wanted.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), pause or PICTURE_CHECK_SECONDS)
            with suppress(StoreUnavailable):
                if pause or await Pictures(self._store.database).dropped():
                    return

    async def keep_up(self) -> None:
        while True:
            try:
                await self._store.sweep(local_now())
                await self._back_up()
            except Damaged:
                self._store.report(_DAMAGED_FILE)
            except (UserError, OSError) as error:
                log.warning("%s", error)
            self._wanted.set()
            await asyncio.sleep(_UPKEEP_SECONDS)

    async def _back_up(self) -> None:
        """Copies of a damaged database would push the good ones out."""
        store, path, today = self._store, self._store.database.path, local_now().date()
        is_due = not daily_backup(path, today).exists()
        async with backups_lock(path):
            remove_unfinished_backups(path)
            needs_check = is_due or store.faults or not self._has_checked
            damaged: list[DamagedRow] = await asyncio.to_thread(damaged_rows, path) if needs_check else []
            if damaged:
                store.report(DAMAGED_ROWS)
                return
            self._has_checked = True
            store.faults.discard(DAMAGED_ROWS)
            await asyncio.to_thread(keep_daily_backup, path, today)
        if is_due:
            await store.database.rebuild()
