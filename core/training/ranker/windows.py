"""Cuts a labelled chat into the windows that the ranker would be shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from core.chat.message import Message
from core.chat.turn import Turn, make_turn
from core.recognizer import Reading
from core.windows.window import RECENT_TURNS, Window, continues, lead_in

_WINDOW_SIZE = 10
_SILENCE = timedelta(seconds=600)


@dataclass
class Asking:
    head: Turn
    parts: list[Turn]
    before: list[Turn]
    candidates: list[Turn] = field(default_factory=list)
    turns: int = 0
    # The window as it stood at each long silence, and last as it stood when full.
    looks: list[Window] = field(default_factory=list)

    def look(self) -> None:
        self.looks.append(Window(self.head, tuple(self.parts), self.before, tuple(self.candidates)))


def askings(messages: Sequence[Message], readings: Sequence[Reading]) -> Iterator[Asking]:
    before: list[Turn] = []
    waiting: list[Asking] = []
    for message, reading in zip(messages, readings, strict=True):
        turn, joined = make_turn(message, reading, before), False
        for asking in waiting:
            if asking.candidates and message.time - before[-1].message.time >= _SILENCE:
                asking.look()
            goes_on = continues(asking.parts, asking.candidates, turn)
            (asking.parts if goes_on else asking.candidates).append(turn)
            asking.turns += 1
            joined |= goes_on
        if waiting and waiting[0].turns == _WINDOW_SIZE:
            waiting[0].look()
            yield waiting.pop(0)
        if reading.is_question and not joined:
            waiting.append(Asking(turn, [*lead_in(turn, before), turn], before))
        before = [*before[1 - RECENT_TURNS :], turn]
    for asking in waiting:
        asking.look()
        yield asking
