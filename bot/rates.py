"""Limiting how often something may happen."""

from collections.abc import Hashable

from cachetools import TTLCache

from adapters.pacing import Allowance, Rate

_MAX_KEYS = 50_000


class RateLimit:
    def __init__(self, times: int, seconds: float) -> None:
        self._rate = Rate(times, seconds)
        self._allowances: TTLCache[Hashable, Allowance] = TTLCache(_MAX_KEYS, seconds)

    def allows(self, key: Hashable) -> bool:
        """Counts one use, if it does."""
        allowance = self._allowances[key] = self._allowances.get(key) or Allowance([self._rate])
        return not allowance.take()
