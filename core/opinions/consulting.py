"""Asking the LLM between two runs of a change, so that while it thinks it holds no lock and no thread."""

import logging
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, date, datetime
from typing import TypeVar

from cachetools import TTLCache

from core.errors import UserError
from core.group import Group, Profile
from core.opinions import Llm, NoOpinion, Opinions, Prompt, TooSlow
from core.store.database import Database
from core.store.llm_requests import count_request

Result = TypeVar("Result")

# A hint looks again at the same match, and a window is judged again when it closes a day later.
_REMEMBERED, _REMEMBERED_SECONDS = 2000, 2 * 86_400
_TIMEOUTS_IN_A_ROW, _PAUSE_SECONDS = 3, 300

log = logging.getLogger(__name__)


class _Unasked(UserError):
    """Keeps a change from being committed. As a UserError, it leaves the group in the store's memory."""


class Consultant:
    def __init__(self, llm: Llm, daily_limit: int) -> None:
        self.llm, self._daily_limit = llm, daily_limit
        self._remembered: TTLCache[str, int] = TTLCache(_REMEMBERED, _REMEMBERED_SECONDS)
        self._timeouts, self._paused_until = 0, 0.0
        self._used_up_on: date | None = None

    def has_told(self, profile: Profile) -> bool:
        return profile.told_of == self.llm.destination

    def may_read(self, profile: Profile, live: bool) -> bool:
        """Nobody in a file can be told, so a file's text never leaves this machine."""
        return (
            self.has_told(profile) if live else self.llm.is_local and (self.has_told(profile) or not profile.platform)
        )

    @property
    def is_ready(self) -> bool:
        return time.monotonic() >= self._paused_until and self._used_up_on != _today()

    async def choice(self, database: Database, prompt: Prompt, may_ask: bool) -> int | None:
        if (known := self._remembered.get(prompt.key)) is not None or not (may_ask and self.is_ready):
            return known
        if not await count_request(database, _today(), self._daily_limit):
            self._used_up_on = _today()
            log.warning("llm: today's %d requests are used up; the bot goes on without it", self._daily_limit)
            return None
        try:
            choice = await self.llm.choose(prompt)
        except NoOpinion as failure:
            log.warning("llm: %s; the bot goes on without it", failure)
            self._timeouts = self._timeouts + 1 if isinstance(failure, TooSlow) else 0
            if self._timeouts >= _TIMEOUTS_IN_A_ROW:
                self._paused_until = time.monotonic() + _PAUSE_SECONDS
            return None
        self._timeouts, self._remembered[prompt.key] = 0, choice
        return choice


async def update_with_opinions(
    consultant: Consultant | None,
    database: Database,
    update: Callable[[Callable[[Group], Result]], Awaitable[Result]],
    change: Callable[[Group, Opinions | None], Result],
    live: bool,
) -> Result:
    """`update(change)`, where a run that wants opinions is thrown away, and made again once they are in."""
    if consultant is None:
        return await update(lambda group: change(group, None))
    opinions, deadline = Opinions(), None

    def attempt(group: Group) -> Result:
        opinions.wanted.clear()
        result = change(group, opinions if consultant.may_read(group.profile, live) else None)
        if opinions.wanted:
            raise _Unasked
        return result

    while True:
        try:
            return await update(attempt)
        except _Unasked:
            deadline = deadline or time.monotonic() + consultant.llm.timeout_seconds
        for key, prompt in opinions.wanted.items():
            has_time = not live or time.monotonic() < deadline
            opinions.choices[key] = await consultant.choice(database, prompt, has_time)


def _today() -> date:
    return datetime.now(UTC).date()
