"""What can happen in a group, besides a new message."""

from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any, TypeVar

from core.chat.message import Message, mend_text


@dataclass(frozen=True, slots=True)
class Edited:
    """`message` has its original id and time, and the new text."""

    group: str
    time: datetime
    message: Message


@dataclass(frozen=True, slots=True)
class Recalled:
    group: str
    time: datetime
    message_id: str


@dataclass(frozen=True, slots=True)
class Joined:
    """`member` is the platform's id, or the name where only that is known."""

    group: str
    time: datetime
    member: str

    def __post_init__(self) -> None:
        mend_text(self, "member")


@dataclass(frozen=True, slots=True)
class Banned:
    group: str
    time: datetime
    member: str


@dataclass(frozen=True, slots=True)
class _Thumb:
    group: str
    time: datetime
    message_id: str
    member: str
    from_admin: bool = False


class ThumbedDown(_Thumb):
    __slots__ = ()


class ThumbedUp(_Thumb):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Pinned:
    """A message was pinned, or posted as the group's announcement. `by_admin` is about who did that."""

    group: str
    time: datetime
    message: Message
    by_admin: bool = False

    @property
    def key(self) -> str:
        """Among the group's seen ids."""
        return f"pin:{self.message.id}"


@dataclass(frozen=True, slots=True)
class Imported:
    """A ready question and answer from an FAQ file. `wordings` are further ways to ask it."""

    group: str
    id: str
    question: str
    answer: str
    wordings: tuple[str, ...] = ()
    time: datetime | None = None
    author: str = ""
    times_asked: int = 1
    group_name: str = ""
    # The group id that the row itself gives, whichever group it is imported into.
    named_group: str = ""
    # False where the file has no place for wordings, so that it says nothing about them.
    lists_wordings: bool = True
    # Only a row of an export has `confirmed`, and tells the rest. Any other row is an admin's own word.
    confirmed: datetime | None = None
    source: str = ""
    vouched: bool = True
    stale: bool = False
    passing: bool = False
    lasting: bool = False


ChatEvent = Message | Edited | Recalled | Joined | Banned | ThumbedDown | ThumbedUp | Pinned

Timed = TypeVar("Timed", bound=ChatEvent | Imported)


def in_zone(event: Timed, zone: tzinfo | None) -> Timed:
    """The same event, with its times in the zone whose days its words mean."""
    if zone is None:
        return event
    moved: dict[str, Any] = {}
    for field in fields(event):
        if isinstance(value := getattr(event, field.name), datetime):
            # A fixed offset, as the store gives it back: in a named zone, differences of times ignore summer time.
            moved[field.name] = value.astimezone(timezone(value.astimezone(zone).utcoffset() or timedelta()))
        elif isinstance(value, Message):
            moved[field.name] = in_zone(value, zone)
    return replace(event, **moved)
