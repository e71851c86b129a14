"""Remembering what a platform said about its groups and members."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from cachetools import TLRUCache

FRESH_SECONDS = 300
RETRY_SECONDS = 30
# Events wait for a lookup, so a slow one is given up.
TIMEOUT_SECONDS = 3
MAX_KEPT = 20_000

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

log = logging.getLogger(__name__)


class Lookup(Generic[Key, Value]):
    """Gives `unknown` while the platform cannot tell."""

    def __init__(self, what: str, fetch: Callable[[Key], Awaitable[Value]], unknown: Value) -> None:
        self._what = what
        self._fetch = fetch
        self._unknown = unknown
        # Each value with its lifetime.
        self._kept: TLRUCache[Key, tuple[Value, float]] = TLRUCache(MAX_KEPT, lambda _, kept, now: now + kept[1])

    async def get(self, key: Key) -> Value:
        if kept := self._kept.get(key):
            return kept[0]
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                value, lifetime = await self._fetch(key), FRESH_SECONDS
        except Exception as error:
            log.debug("Could not look up %s %s (%s)", self._what, key, type(error).__name__)
            value, lifetime = self._unknown, RETRY_SECONDS
        self._kept[key] = value, lifetime
        return value

    def forget(self, key: Key) -> None:
        self._kept.pop(key, None)
