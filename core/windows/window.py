"""A question with the turns around it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from core.chat.turn import Turn

# The turns that each group or topic remembers.
RECENT_TURNS = 40
_MAX_QUESTION_PARTS = 4
_SPLIT_GAP = timedelta(seconds=60)


@dataclass(frozen=True, slots=True)
class Window:
    # The message that was recognised as a question; it gives the asking its id.
    head: Turn
    # All the messages of the question, `head` among them, in chat order.
    parts: Sequence[Turn]
    # Up to RECENT_TURNS turns before `head`.
    before: Sequence[Turn]
    # The next turns that are not `parts`, then any later ones that quote the question or its answer.
    candidates: Sequence[Turn]

    @property
    def text(self) -> str:
        return joined(self.parts)

    def with_first(self, candidates: int) -> "Window":
        return replace(self, candidates=self.candidates[:candidates])


def joined(parts: Sequence[Turn]) -> str:
    return " ".join(part.text for part in parts if part.text)


def answered_at_once(window: Window, answer: Sequence[Turn], late: Turn) -> Window:
    """A quote says what it bears on, so the ranker is to judge its words and not its distance."""
    soon = [*window.parts, *answer][-1].message.time + _SPLIT_GAP
    return replace(window, candidates=[*answer, replace(late, message=replace(late.message, time=soon))])


def follows_on(earlier: Turn, later: Turn) -> bool:
    """Whether they may be one thought, split over two messages."""
    return (
        earlier.member == later.member
        and bool(earlier.text and later.text)
        and later.message.reply_to in (None, earlier.id)
        and not later.addressees
        and abs(later.message.time - earlier.message.time) <= _SPLIT_GAP
    )


def may_continue(window: Window, turn: Turn) -> bool:
    interrupted = any(other.text for other in window.candidates)
    return len(window.parts) < _MAX_QUESTION_PARTS and not interrupted and follows_on(window.parts[-1], turn)
