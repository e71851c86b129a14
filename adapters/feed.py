"""Reading a pushed stream in batches."""

import asyncio
from collections.abc import AsyncIterable
from contextlib import suppress
from typing import Generic, Self, TypeVar

from adapters.connection import Interrupted

_BATCH = 100
# Past this the stream is not read, and the platform holds the rest.
_MAX_WAITING = 10_000

Item = TypeVar("Item")


class Feed(Generic[Item]):
    """Reads on in the background, so that the connection's calls get their answers while a batch is handled."""

    def __init__(self, stream: AsyncIterable[Item]) -> None:
        self._stream = stream
        self._waiting: asyncio.Queue[Item | Exception] = asyncio.Queue(_MAX_WAITING)
        self._ended: Exception | None = None

    async def __aenter__(self) -> Self:
        self._reader = asyncio.create_task(self._read())
        # Lets the stream open before the caller's first call.
        await asyncio.sleep(0)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._reader.cancel()
        await asyncio.wait([self._reader])

    @property
    def is_empty(self) -> bool:
        return self._waiting.empty() and not self._ended

    async def take(self, seconds: float) -> list[Item]:
        """Empty after that much silence. Raises what ended the stream, once all before it is taken."""
        if self._ended:
            raise self._ended
        taken: list[Item | Exception] = []
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                taken.append(await self._waiting.get())
        while len(taken) < _BATCH and not self._waiting.empty():
            taken.append(self._waiting.get_nowait())
        if taken and isinstance(last := taken[-1], Exception):
            self._ended = last
        return [item for item in taken if not isinstance(item, Exception)] or (await self.take(0) if taken else [])

    async def _read(self) -> None:
        try:
            async for item in self._stream:
                await self._waiting.put(item)
            raise Interrupted("the connection was closed; reconnecting")
        except Exception as error:
            await self._waiting.put(error)
