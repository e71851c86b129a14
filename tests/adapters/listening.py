"""Running an adapter and collecting its events."""

import asyncio
from contextlib import asynccontextmanager, suppress

from adapters.base import Gap
from tests.servers.far_end import until


class Heard:
    def __init__(self, adapter):
        self.adapter = adapter
        self.batches = []
        self._taken = 0

    @property
    def events(self):
        return [event for batch in self.batches for event in batch if not isinstance(event, Gap)]

    async def next(self):
        await until(lambda: len(self.events) > self._taken)
        self._taken += 1
        return self.events[self._taken - 1]

    async def collect(self):
        async for batch in self.adapter.events():
            self.batches.append(batch)


@asynccontextmanager
async def listening(adapter, connected=True):
    heard = Heard(adapter)
    task = asyncio.create_task(heard.collect())
    try:
        if connected:
            await until(lambda: heard.batches or task.done())
        yield heard
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


def hurry(monkeypatch, platform):
    """No pauses between sends or reconnections."""
    monkeypatch.setattr("adapters.connection.FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr("adapters.connection.LAST_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(f"adapters.{platform}.adapter.CHAT_RATES", ())
    monkeypatch.setattr(f"adapters.{platform}.adapter.ACCOUNT_RATES", ())
    monkeypatch.setattr("adapters.wechat.adapter.TYPING_SECONDS", 0)
