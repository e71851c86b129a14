"""Limiting how often something may happen."""

import time
from collections import deque
from collections.abc import Hashable


class RateLimit:
    def __init__(self, times: int, seconds: float) -> None:
        self._times, self._seconds = times, seconds
        # The least recently used first.
        self._uses: dict[Hashable, deque[float]] = {}

    def allows(self, key: Hashable) -> bool:
        """Counts one use, if it does."""
        now = time.monotonic()
        while self._uses and self._uses[oldest := next(iter(self._uses))][-1] <= now - self._seconds:
            del self._uses[oldest]
        uses = self._uses.get(key) or deque(maxlen=self._times)
        if len(uses) == self._times and uses[0] > now - self._seconds:
            return False
        uses.append(now)
        self._uses.pop(key, None)
        self._uses[key] = uses
        return True
