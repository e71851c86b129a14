"""Does the models' work on a log's next messages in another thread. The models remember it until it is needed."""

from collections.abc import Sequence

from core.chat.events import ChatEvent, Imported
from core.chat.message import MAX_TEXT_LENGTH, Message
from core.chat.turn import Turn, make_turn
from core.learning.names import anonymous_question
from core.loading import Models
from core.matcher.networks import entry_text
from core.recognizer.inputs import Role
from core.windows.window import RECENT_TURNS

# Going by a message's words alone. A wrong guess only costs time.
_LIKELY_KEPT, _LIKELY_STATEMENT = 0.5, 0.5


def read_ahead(models: Models, events: Sequence[ChatEvent | Imported], importing: bool) -> None:
    """An import matches only the questions that it keeps, and a replay all."""
    turns: list[Turn] = []
    for message in events:
        if isinstance(message, Imported):
            for text in (message.question, *message.wordings, entry_text(message.question, message.answer)):
                models.matcher.embed(text)
        elif isinstance(message, Message) and len(message.text) <= MAX_TEXT_LENGTH and not message.from_bot:
            turns.append(turn := make_turn(message, turns[-RECENT_TURNS:]))
            roles = models.reader.roles(turn.text)
            if turn.text and roles[Role.FAQ_QUESTION] >= _LIKELY_KEPT:
                models.matcher.embed(anonymous_question(models.reader, turn.text, message.sender))
            elif turn.text and not importing and roles[Role.STATEMENT] < _LIKELY_STATEMENT:
                models.matcher.embed(turn.text)
