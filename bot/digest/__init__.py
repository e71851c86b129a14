"""A group's last 7 days, and what waits for its admins."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.faq.entry import Entry
from core.faq.literal import digest
from core.group import Group
from core.group.reply import Reply

WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Reception:
    given: int
    thanked: int
    called_wrong: int

    @staticmethod
    def of(replies: Sequence[Reply]) -> "Reception":
        wrong = [bool(reply.objectors or reply.retracted) for reply in replies]
        return Reception(len(replies), sum(reply.thanked for reply in replies), sum(wrong))


@dataclass(frozen=True, slots=True, kw_only=True)
class Digest:
    """Each list has the most asked first."""

    group: str
    name: str
    now: datetime
    replies: Reception
    hints: Reception
    # What listen mode kept the bot from saying.
    held_back: int
    # Published this week, or given another answer.
    new: list[Entry]
    # Asked this week. An offer probably repeats the published entry that `likes` has under its id.
    unanswered: list[Entry]
    offers: list[Entry]
    likes: dict[str, Entry]
    # These two wait, however old they are.
    review: list[Entry]
    doubts: list[Entry]

    @property
    def has_activity(self) -> bool:
        return any((self.replies.given, self.hints.given, self.held_back, self.new, self.unanswered, self.offers))

    @property
    def backlog(self) -> str:
        """Changes with what waits; empty where nothing does."""
        waiting = [sorted(f"{entry.id} {entry.stamp}" for entry in entries) for entries in (self.review, self.doubts)]
        return digest(repr(waiting))[:12] if any(waiting) else ""


def digest_of(group: Group, now: datetime) -> Digest:
    faq, since = group.faq, now - WEEK
    replies = [reply for reply in group.replies.values() if reply.time > since]
    spoken = [reply for reply in replies if reply.spoken]
    published, late = faq.published(), _published_late(group, since)
    offers = [(entry, like) for entry, like in faq.offered_wordings() if entry.last_asked > since]
    return Digest(
        group=group.id,
        name=group.profile.name or group.id,
        now=group.local(now),
        replies=Reception.of([reply for reply in spoken if not reply.hint]),
        hints=Reception.of([reply for reply in spoken if reply.hint]),
        held_back=len(replies) - len(spoken),
        new=[entry for entry in published if entry.id in late or (entry.answer and entry.answer.time > since)],
        unanswered=[entry for entry in faq.unanswered() if entry.last_asked > since],
        offers=[entry for entry, _ in offers],
        likes={entry.id: like for entry, like in offers},
        review=faq.in_review(),
        doubts=faq.doubted(now),
    )


def _published_late(group: Group, since: datetime) -> set[str]:
    """An answer that was approved or imported this week may have been written long before."""
    changes = [
        (key.partition("/")[2], change.before) for key, change in group.import_changes.items() if change.time > since
    ]
    changes += [pair for undo in group.undo.values() if undo.time > since for pair in undo.before.items()]
    return {entry_id for entry_id, before in changes if not (before and before.answer)}
