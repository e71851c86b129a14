"""An entry as it leaves the bot."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class ExportedEntry:
    """`wordings` are the further ways in which the question was asked."""

    group: str
    group_name: str
    id: str
    question: str
    wordings: tuple[str, ...]
    answer: str
    answered: datetime
    times_asked: int
    author: str = ""
