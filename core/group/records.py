"""What a group remembers of past actions, in order to undo or to complete them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from core.chat.message import mend_text
from core.faq.entry import Entry

# How long messages are kept, and so how late a quoting answer may come, and how long an action can be undone.
RETENTION = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Week:
    questions: int = 0
    entries: int = 0
    replies: int = 0
    hints: int = 0


@dataclass(frozen=True, slots=True)
class Import:
    # The file's.
    name: str
    time: datetime
    # The chat that the file says it comes from, if it does.
    origin: str = ""
    # What was new in it.
    messages: int = 0
    pairs: int = 0
    last_message: datetime | None = None
    weeks: dict[str, Week] = field(default_factory=dict)
    named_the_group: bool = False
    undone: bool = False

    def __post_init__(self) -> None:
        mend_text(self, "name")

    def can_undo(self, now: datetime) -> bool:
        return not self.undone and now - self.time < RETENTION


@dataclass(frozen=True, slots=True)
class Outline:
    """An entry with a digest in place of each wording and answer."""

    rest: Entry
    wordings: tuple[str, ...]
    answer: str
    proposal: str
    history: tuple[str, ...]
    vouched: bool


@dataclass(frozen=True, slots=True)
class ImportChange:
    """What one import did to one entry; None where there was or is none."""

    time: datetime
    before: Entry | None
    after: Outline | None
    askings: int


@dataclass(frozen=True, slots=True)
class Erasure:
    """A `/forget` that has yet to reach the backups."""

    member: str
    name: str
    by_name: bool
