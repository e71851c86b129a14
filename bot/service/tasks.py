"""Work that runs beside the rest, and whose failure must stop nothing else."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from core.guarded import log_failure
from core.recovery import ModelsFailing
from core.store.database import StoreUnavailable

FIRST_RETRY_SECONDS = 0.5
_LAST_RETRY_SECONDS = 30

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, what: str, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work, name=what)
        self._running.add(task)
        task.add_done_callback(self._ended)

    async def stop(self, grace_seconds: float = 0) -> None:
        if self._running and grace_seconds:
            await asyncio.wait(self._running, timeout=grace_seconds)
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_failure(f"{task.get_name()} failed", error)


async def with_retry(use_store: Callable[[], Awaitable[Result]]) -> Result:
    """Wait out a full disk, a locked database or failing models."""
    pause = FIRST_RETRY_SECONDS
    while True:
        try:
            return await use_store()
        except (StoreUnavailable, ModelsFailing) as error:
            log.warning("%s Trying again in %g s.", error, pause)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LAST_RETRY_SECONDS)
