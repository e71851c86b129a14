"""An entry as it leaves the bot."""

from dataclasses import dataclass
from datetime import datetime

from core.group import Group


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


def exported(group: Group, authors: bool = False) -> list[ExportedEntry]:
    """The published entries, most asked first."""
    return [
        ExportedEntry(
            group=group.id,
            group_name=group.profile.name,
            id=entry.id,
            question=entry.question,
            wordings=tuple(wording.text for wording in entry.wordings[1:]),
            answer=entry.answer.text,
            answered=entry.answer.time,
            times_asked=entry.times_asked,
            author=entry.answer.author if authors else "",
        )
        for entry in group.faq.published()
        if entry.answer
    ]
