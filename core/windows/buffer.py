"""A group's open windows: each question collects the next turns of its lane, until it has enough or falls due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Protocol

from core.chat.turn import Turn
from core.windows.asking import Asking, extended, opened
from core.windows.timers import due
from core.windows.window import Window, may_continue


class Keeper(Protocol):
    """Where the windows are kept between events."""

    def open_askings(self) -> list[Asking]: ...

    def put_asking(self, asking: Asking) -> None: ...

    def window(self, asking: Asking) -> Window | None: ...


@dataclass(frozen=True)
class Buffer:
    keeper: Keeper
    # What the names of its lanes start with.
    lanes: str
    size: int
    settle: timedelta

    def open(self, lane: str | None = None) -> list[Asking]:
        """Oldest first."""
        ours = (asking for asking in self.keeper.open_askings() if asking.lane.startswith(self.lanes))
        return [asking for asking in ours if lane in (None, asking.lane)]

    def next_due(self, now: datetime) -> Asking | None:
        return min((asking for asking in self.open() if due(asking) <= now), key=due, default=None)

    def full(self, lane: str) -> list[Asking]:
        """A window on which the bot may still speak waits for that, so as to see who helps meanwhile."""
        return [asking for asking in self.open(lane) if asking.turns_seen >= self.size and not asking.awaits_bot]

    def start(self, parts: Sequence[Turn], before: Sequence[Turn], lane: str, reply_due: datetime | None) -> None:
        self.keeper.put_asking(replace(opened(parts[-1], parts[:-1], before, lane), reply_due=reply_due))

    def extend(self, turn: Turn, lane: str, may_join: bool) -> Asking | None:
        """Gives the turn to every open window. Returns the question that it goes on with, if any."""
        continued = None
        for asking in reversed(self.open(lane)):
            window = self.keeper.window(asking) if may_join and not continued else None
            joins = bool(window and may_continue(window, turn))
            asking = replace(extended(asking, turn, joins), settle_due=turn.message.time + self.settle)
            self.keeper.put_asking(asking)
            continued = asking if joins else continued
        return continued

    def window(self, asking: Asking) -> Window | None:
        """Without the turns that came after it was full."""
        window, later_parts = self.keeper.window(asking), len(asking.parts) - asking.parts.index(asking.id) - 1
        return window and window.with_first(self.size - later_parts)
