"""What the pipeline decided, each with its reason."""

from dataclasses import dataclass
from datetime import datetime

from core.chat.turn import Turn
from core.faq.entry import Entry
from core.group.reply import Reply
from core.ranker import Status
from core.recognizer import Prediction


@dataclass(frozen=True, slots=True)
class Asked:
    group: str
    turn: Turn
    prediction: Prediction
    related: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Closed:
    group: str
    asking: str
    question: str
    ranking: tuple[tuple[Turn, float], ...]
    answer: tuple[str, ...]
    status: Status
    confidence: float
    reason: str


@dataclass(frozen=True, slots=True)
class Answered:
    group: str
    reply: Reply
    entry: Entry
    # It is given up 5 minutes after this: when the question was asked, or when the hint fell due.
    since: datetime
    reason: str


@dataclass(frozen=True, slots=True)
class Silent:
    group: str
    asking: str
    question: str
    reason: str


@dataclass(frozen=True, slots=True)
class Retracted:
    group: str
    reply: Reply


Outcome = Asked | Closed | Answered | Silent | Retracted
