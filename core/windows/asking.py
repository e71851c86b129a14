"""A question's window as it is stored."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Asking:
    """A question's window, as turn ids."""

    id: str
    lane: str
    time: datetime
    parts: tuple[str, ...]
    before: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    turns_seen: int = 0
    open: bool = True
    reply_due: datetime | None = None
    settle_due: datetime | None = None
    # The entry that it was counted in, and the one that it was told it does not repeat.
    entry: str = ""
    not_entry: str = ""

    @property
    def turn_ids(self) -> tuple[str, ...]:
        return (*self.before, *self.parts, *self.candidates)
