"""A question with the turns around it, and the rules for a question that is split over several messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from core.chat.turn import Turn

# The turns that each group or topic remembers, and that the ranker may look back on.
RECENT_TURNS = 40
MAX_QUESTION_PARTS = 4
_SPLIT_GAP = timedelta(seconds=60)
_STANDS_ALONE = 0.5


@dataclass(frozen=True, slots=True)
class Window:
    # The message that was recognised as a question; it gives the asking its id.
    head: Turn
    # All the messages of the question, `head` among them, in chat order.
    parts: Sequence[Turn]
    # Up to RECENT_TURNS turns before `head`.
    before: Sequence[Turn]
    # The next turns that are not `parts`, then any later ones that quote the question.
    candidates: Sequence[Turn]

    @property
    def text(self) -> str:
        return joined(self.parts)


def joined(parts: Sequence[Turn]) -> str:
    return " ".join(part.text for part in parts if part.text)


def answered_at_once(window: Window, late: Turn) -> Window:
    """A quote says what it answers, so the ranker is to judge its words and not its distance."""
    prompt = replace(late, message=replace(late.message, time=window.parts[-1].message.time + _SPLIT_GAP))
    return replace(window, candidates=[prompt])


def _follows_on(earlier: Turn, later: Turn) -> bool:
    return (
        earlier.member == later.member
        and bool(earlier.text and later.text)
        and later.message.reply_to in (None, earlier.id)
        and not later.addressees
        and abs(later.message.time - earlier.message.time) <= _SPLIT_GAP
    )


def lead_in(head: Turn, before: Sequence[Turn]) -> list[Turn]:
    """The statements just before a question that it cannot be understood without."""
    if before and head.reading.worth < _STANDS_ALONE:
        last = before[-1]
        if _follows_on(last, head) and not (last.reading.is_question or last.addressees or last.message.reply_to):
            return [last]
    return []


def continues(parts: Sequence[Turn], between: Sequence[Turn], turn: Turn) -> bool:
    """Whether `turn` goes on with the question made of `parts`. `between` are its candidates so far."""
    if len(parts) >= MAX_QUESTION_PARTS or any(other.text for other in between):
        return False
    both_stand_alone = min(turn.reading.worth, max(part.reading.worth for part in parts)) >= _STANDS_ALONE
    return _follows_on(parts[-1], turn) and not both_stand_alone
