"""The chosen turns as an answer, with the pictures and files that their words point at."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from core.chat.turn import ANSWERING_MEDIA, Turn
from core.faq.entry import Answer, Excerpt
from core.learning.names import without_addressee
from core.recognizer.inputs import Trait
from core.recognizer.reader import Reader

_SENT_TOGETHER = timedelta(minutes=2)


def answer_from(
    reader: Reader, turns: Sequence[Turn], chosen: Collection[str], asking: str, confidence: float
) -> Answer:
    """`turns` are in chat order."""
    pointing = [turn for turn in turns if turn.id in chosen and reader.has(Trait.POINTS, turn.text)]
    taken = [turn for turn in turns if turn.id in chosen or any(_shown_with(turn, words) for words in pointing)]
    parts = tuple(Excerpt.of(replace(turn, text=without_addressee(reader, turn.text))) for turn in taken)
    vouched, passing = all(part.from_admin for part in parts), any(reader.has(Trait.PASSING, t.text) for t in taken)
    return Answer(parts, asking, confidence=confidence, vouched=vouched, passing=passing)


def _shown_with(turn: Turn, words: Turn) -> bool:
    is_near = abs(turn.message.time - words.message.time) <= _SENT_TOGETHER
    return turn.message.kind in ANSWERING_MEDIA and turn.member == words.member and is_near
