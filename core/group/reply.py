"""What the bot said unasked, and how it was received."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """An unasked reply, by the id of its question. One that listen mode held back is not `spoken`."""

    asking: str
    entry: str
    lane: str
    topic: str
    time: datetime
    asker: str
    question: str
    spoken: bool
    # The position of the last turn before it.
    after: int
    message_id: str = ""
    text: str = ""
    # For a shared entry, whose words are not kept here: checksums in place of `text`, and no `answer`.
    openings: dict[int, int] = field(default_factory=dict)
    objectors: tuple[str, ...] = ()
    retracted: bool = False
    # Offered as a maybe, after nobody had helped.
    hint: bool = False
    thanked: bool = False
    # The entry's answer at the time.
    answer: str = ""
