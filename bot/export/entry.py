"""An entry as it leaves the bot."""

from dataclasses import dataclass
from datetime import datetime

from bot.clock import local_now
from core.chat.printable import printable
from core.faq.entry import Source
from core.faq.freshness import Doubt, staleness
from core.faq.literal import digest
from core.group import Group
from core.learning.editing import other_wordings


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
    confirmed: datetime | None = None
    stale: Doubt | None = None
    source: Source = Source.CHAT
    # An admin wrote or approved the answer.
    approved: bool = False
    passing: bool = False
    lasting: bool = False
    is_passage: bool = False
    # The same whatever is edited, and whichever groups share the file.
    anchor: str = ""


def exported(group: Group, authors: bool = False) -> list[ExportedEntry]:
    """The published entries by id, so that one export differs from the last only where an entry does."""
    now, tag = local_now(), digest(group.profile.former_id or group.id)[:6]
    return [
        ExportedEntry(
            group=group.id,
            group_name=printable(group.profile.name),
            id=entry.id,
            question=printable(entry.question),
            wordings=tuple(map(printable, other_wordings(entry))),
            answer=printable(entry.answer.text),
            answered=group.local(entry.answer.time),
            times_asked=entry.times_asked,
            author=printable(entry.answer.author) if authors else "",
            confirmed=entry.confirmed and group.local(entry.confirmed),
            stale=staleness(entry, now),
            source=entry.answer.source,
            approved=entry.answer.vouched,
            passing=entry.answer.passing,
            lasting=entry.answer.lasting,
            is_passage=entry.is_passage,
            anchor=f"q{entry.id}-{tag}",
        )
        for entry in sorted(group.faq.published(), key=lambda entry: int(entry.id))
        if entry.answer
    ]
