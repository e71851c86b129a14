"""Which pictures are worth fetching. QQ's addresses last two hours, so that cannot wait until one is needed."""

from collections.abc import Iterator

from core.chat.message import Kind, Media
from core.group import Group


def pictures_to_hold(group: Group) -> list[Media]:
    """For a change that is about to be committed. Some may be held already."""
    return [media for media in _answering(group) if media.kind is Kind.PHOTO and media.source]


def _answering(group: Group) -> Iterator[Media]:
    entries = group.faq.entries
    for entry in filter(None, map(entries.get, sorted(entries.changed))):
        for holder in (entry.answer, entry.proposal and entry.proposal.answer, *entry.other_candidates):
            yield from holder.media if holder else ()
    for asking in group.open_askings():
        # It has gone quiet without a sure answer, and may stay open for a day.
        if not asking.settle_due:
            for turn in group.turns_of(asking.candidates):
                yield from turn.message.media
