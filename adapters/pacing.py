"""Keeping sends within a platform's rates."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple, cast

import pyrate_limiter


class Rate(NamedTuple):
    times: int
    seconds: float


class Allowance:
    """Uses within sliding windows, the shortest first."""

    def __init__(self, rates: Sequence[Rate]) -> None:
        windows = [pyrate_limiter.Rate(rate.times, round(1000 * rate.seconds)) for rate in rates]
        self._bucket = pyrate_limiter.InMemoryBucket(windows) if windows else None

    def take(self) -> float:
        """Counts one use and gives 0, or else gives the seconds until there is room."""
        if self._bucket is None:
            return 0
        use = pyrate_limiter.RateItem("", round(1000 * time.monotonic()))
        self._bucket.leak(use.timestamp)
        return 0 if self._bucket.put(use) else max(1, cast(int, self._bucket.waiting(use))) / 1000

    async def wait(self) -> None:
        while seconds := self.take():  # noqa: ASYNC110 - it sleeps for just the time that is needed
            await asyncio.sleep(seconds)


class Pacer:
    """Each chat has a queue of its own, so one that must wait holds up no other."""

    def __init__(self, per_chat: Sequence[Rate], in_all: Sequence[Rate]) -> None:
        self._chats: dict[str, tuple[asyncio.Lock, Allowance]] = defaultdict(
            lambda: (asyncio.Lock(), Allowance(per_chat))
        )
        self._all = asyncio.Lock(), Allowance(in_all)

    @asynccontextmanager
    async def turn(self, chat: str) -> AsyncIterator[None]:
        """Enter when one message may go to the chat. The chat's next waits until this is left."""
        (chat_queue, in_chat), (queue, in_all) = self._chats[chat], self._all
        async with chat_queue:
            await in_chat.wait()
            async with queue:
                await in_all.wait()
            yield
