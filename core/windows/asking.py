"""A question's window as turn ids: how it opens, grows and fills, in live chat and in training alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from core.chat.turn import Turn
from core.windows.window import Window

# No model looks further back, and every turn that an open window names stays in memory.
LOOK_BACK = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Asking:
    id: str
    lane: str
    time: datetime
    parts: tuple[str, ...]
    before: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    turns_seen: int = 0
    open: bool = True
    reply_due: datetime | None = None
    hint_due: datetime | None = None
    settle_due: datetime | None = None
    # `turns_seen` when it was last taken into the FAQ. A window that stays open is judged again as it grows.
    judged: int | None = None
    # The entry that it was counted in, and the one that it was told it does not repeat.
    entry: str = ""
    not_entry: str = ""
    # The turns that were published as its answer.
    answer: tuple[str, ...] = ()

    @property
    def awaits_bot(self) -> bool:
        return bool(self.reply_due or self.hint_due)

    @property
    def turn_ids(self) -> tuple[str, ...]:
        return (*self.before, *self.parts, *self.candidates)


def opened(head: Turn, lead_in: Sequence[Turn], before: Sequence[Turn], lane: str = "") -> Asking:
    parts, earlier = (tuple(turn.id for turn in turns) for turns in ([*lead_in, head], before[-LOOK_BACK:]))
    return Asking(id=head.id, lane=lane, time=head.message.time, parts=parts, before=earlier)


def extended(asking: Asking, turn: Turn, continues: bool) -> Asking:
    if continues:
        return replace(asking, parts=(*asking.parts, turn.id), turns_seen=asking.turns_seen + 1)
    return replace(asking, candidates=(*asking.candidates, turn.id), turns_seen=asking.turns_seen + 1)


def window_of(asking: Asking, find: Callable[[str], Turn | None]) -> Window | None:
    """None once the question's words are gone."""
    head = find(asking.id)
    if not (head and head.text):
        return None
    parts, before, candidates = (
        list(filter(None, map(find, ids))) for ids in (asking.parts, asking.before, asking.candidates)
    )
    return Window(head, parts, before, candidates)
