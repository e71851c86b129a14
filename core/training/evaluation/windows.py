"""The windows of a labelled chat's questions, whether or not a recognizer would find them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.chat.turn import Turn, make_turn
from core.recognizer import Reading
from core.training.corpus import Chat
from core.windows.window import RECENT_TURNS, Window


@dataclass(frozen=True)
class LabelledWindow:
    window: Window
    # The candidates that are labelled as answers, in chat order.
    answers: tuple[str, ...]


def turns_of(chat: Chat, readings: Sequence[Reading]) -> list[Turn]:
    turns: list[Turn] = []
    for message, reading in zip(chat.messages, readings, strict=True):
        turns.append(make_turn(message, reading, turns[-RECENT_TURNS:]))
    return turns


def labelled_readings(chat: Chat) -> list[Reading]:
    """What a recognizer without fault would say."""
    return [Reading(is_question="question" in chat.gold[message.id]) for message in chat.messages]


def answered_windows(chat: Chat, turns: Sequence[Turn], size: int) -> Iterator[LabelledWindow]:
    """One for each question with an answer among its next `size` turns. A question's own parts take up no room."""
    answers = chat.answers()
    for place, head in enumerate(turns):
        if "question" not in chat.gold[head.id]:
            continue
        parts: list[Turn] = [head]
        candidates: list[Turn] = []
        for later in range(place + 1, len(turns)):
            if len(candidates) == size:
                break
            (parts if chat.head(turns[later].id) == head.id else candidates).append(turns[later])
        if found := tuple(turn.id for turn in candidates if turn.id in answers[head.id]):
            yield LabelledWindow(Window(head, parts, turns[max(0, place - RECENT_TURNS) : place], candidates), found)
