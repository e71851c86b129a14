"""Updates that cannot be read yet. They stay unconfirmed, so each poll gives them again, and other groups go on."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import Any

from telegram import Update

from adapters.telegram.updates import GROUP_TYPES

# An album's parts come one by one, and nothing says which is the last.
ALBUM_SECONDS = 1.0
_POLL_SECONDS = 0.25

Admins = frozenset[str]


class WaitingUpdates:
    def __init__(self, admins_of: Callable[[str, bool], Coroutine[Any, Any, Admins]]) -> None:
        """`admins_of` is also told whether the group's members have changed."""
        self._admins_of = admins_of
        self._lookups: dict[str, asyncio.Task[Admins]] = {}
        # By group, each update with when it came.
        self._waiting: dict[str, list[tuple[Update, float]]] = {}
        self._last_id: int | None = None

    @property
    def offset(self) -> int | None:
        """The first update that `take` has not given out."""
        firsts = (updates[0][0].update_id for updates in self._waiting.values())
        return min(firsts, default=None if self._last_id is None else self._last_id + 1)

    async def take(self, polled: Sequence[Update]) -> list[tuple[Update, Admins]]:
        """The updates that are ready, in order, each with its group's admins."""
        new = [update for update in polled if not self._waiting or update.update_id > (self._last_id or 0)]
        for update in new:
            self._add(update)
        if unfinished := [lookup for lookup in self._lookups.values() if not lookup.done()]:
            # A move joins two groups' streams, so neither may overtake the other.
            await asyncio.wait(unfinished, timeout=None if any(map(_is_move, new)) else _POLL_SECONDS)
        elif self._waiting and not new:
            await asyncio.sleep(_POLL_SECONDS)
        return sorted(self._ready(any(map(_is_move, new))), key=lambda pair: pair[0].update_id)

    def close(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()

    def _add(self, update: Update) -> None:
        chat, changed = update.effective_chat, bool(update.chat_member or update.my_chat_member)
        group = str(chat.id) if chat and chat.type in GROUP_TYPES else ""
        self._waiting.setdefault(group, []).append((update, time.monotonic()))
        self._last_id = update.update_id
        if group and (changed or group not in self._lookups):
            if outdated := self._lookups.get(group):
                outdated.cancel()
            self._lookups[group] = asyncio.create_task(self._admins_of(group, changed))

    def _ready(self, everything: bool) -> Iterator[tuple[Update, Admins]]:
        for group, updates in list(self._waiting.items()):
            lookup = self._lookups.get(group)
            if everything or ((not lookup or lookup.done()) and not _has_growing_album(updates)):
                del self._waiting[group]
                admins = self._lookups.pop(group).result() if lookup else frozenset()
                yield from ((update, admins) for update, _ in updates)


def _is_move(update: Update) -> bool:
    return bool(update.message and (update.message.migrate_to_chat_id or update.message.migrate_from_chat_id))


def _has_growing_album(updates: Sequence[tuple[Update, float]]) -> bool:
    """A stream of albums is given out once the oldest update has waited a few times as long."""
    now = time.monotonic()
    parts = (came for update, came in updates if update.message and update.message.media_group_id)
    return now - updates[0][1] < 3 * ALBUM_SECONDS and any(now - came < ALBUM_SECONDS for came in parts)
