"""Taking turns at one group, between an import and the bot. Revisions keep the data right; this keeps it fair."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from core.faq.literal import digest

# The bot must answer even if the import has been suspended in mid-turn. An import has time.
_PATIENCE_SECONDS, _IMPORTS_PATIENCE_SECONDS = 2.5, 30.0
_POLL_SECONDS = 0.005


class Turnstile:
    """Its lock files exist only while an import runs, so that at other times a change pays for one `stat`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._importing: set[str] = set()

    @contextmanager
    def importing(self, group_id: str) -> Iterator[None]:
        self._place(group_id).mkdir(parents=True, exist_ok=True)
        self._importing.add(group_id)
        try:
            yield
        finally:
            self._importing.discard(group_id)
            shutil.rmtree(self._place(group_id), ignore_errors=True)

    @asynccontextmanager
    async def turn(self, group_id: str) -> AsyncIterator[None]:
        with ExitStack() as held:
            if (place := self._place(group_id)).exists():
                patience = _IMPORTS_PATIENCE_SECONDS if group_id in self._importing else _PATIENCE_SECONDS
                deadline = time.monotonic() + patience
                # Whoever waits holds the gate, so that the other cannot take the lock twice in a row.
                with ExitStack() as gate:
                    await _acquire(place / "gate", deadline, gate)
                    await _acquire(place / "lock", deadline, held)
            yield

    def _place(self, group_id: str) -> Path:
        return self._folder / digest(group_id)


async def _acquire(file: Path, deadline: float, held: ExitStack) -> None:
    lock = FileLock(file, blocking=False)
    while time.monotonic() < deadline and file.parent.exists():
        # Both "it is taken" and "the import has just removed it".
        with suppress(OSError):
            held.enter_context(lock)
            return
        await asyncio.sleep(_POLL_SECONDS)
