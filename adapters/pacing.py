"""Keeping sends within a platform's rates."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rate:
    sends: int
    seconds: float


class _Lane:
    def __init__(self, rates: Sequence[Rate]) -> None:
        self.lock = asyncio.Lock()
        self._rates = rates
        self._sent_at: deque[float] = deque(maxlen=max((rate.sends for rate in rates), default=0))

    async def wait(self) -> None:
        free_at = [
            self._sent_at[-rate.sends] + rate.seconds for rate in self._rates if len(self._sent_at) >= rate.sends
        ]
        await asyncio.sleep(max(free_at, default=0) - asyncio.get_running_loop().time())

    def count(self) -> None:
        self._sent_at.append(asyncio.get_running_loop().time())


class Pacer:
    """Each chat has a queue of its own, so one that must wait holds up no other."""

    def __init__(self, per_chat: Sequence[Rate], in_all: Sequence[Rate]) -> None:
        self._per_chat = per_chat
        self._chats: dict[str, _Lane] = {}
        self._all = _Lane(in_all)

    @asynccontextmanager
    async def turn(self, chat: str) -> AsyncIterator[None]:
        """Enter when one message may go to the chat. The chat's next waits until this is left."""
        lane = self._chats.setdefault(chat, _Lane(self._per_chat))
        async with lane.lock:
            await lane.wait()
            async with self._all.lock:
                await self._all.wait()
                self._all.count()
            try:
                yield
            finally:
                lane.count()
