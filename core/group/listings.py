"""The numbered lists that the bot has shown, so that a number goes on meaning what stood beside it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.chat.identity import letters
from core.faq.entry import Entry
from core.faq.literal import digest
from core.group.records import RETENTION

MAX_LISTINGS = 20
# For so long, a command that quotes no list can still mean one.
STILL_IN_VIEW = timedelta(hours=1)
# The shortest reaches past every heading.
_OPENING_LENGTHS = (24, 32, 48, 64, 128, 256)


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """It holds nobody's words."""

    # The id of the message that asked for it, and once it is sent, its own.
    command: str
    message_id: str = ""
    time: datetime
    topic: str
    # The key of the admin who asked for it; empty for anyone else.
    admin: str
    unanswered: bool
    # In the order shown, each entry's id with its `version`.
    items: dict[str, str]
    # Checksums of the text's openings and of all of it, by length, since a WeChat quote gives only words.
    openings: dict[int, int]


def version(entry: Entry) -> str:
    """Changes with what a list shows of it."""
    return digest(f"{entry.question}\n{entry.answer.text if entry.answer else ''}")[:6]


def openings_of(text: str) -> dict[int, int]:
    whole = letters(text)
    return {length: _checksum(whole[:length]) for length in (*_OPENING_LENGTHS, len(whole)) if length <= len(whole)}


def opens_with(openings: dict[int, int], quoted: str) -> bool:
    """Whether the text with these `openings` starts with these letters."""
    marks = [(length, mark) for length, mark in openings.items() if length <= len(quoted) <= max(openings)]
    return bool(marks) and all(_checksum(quoted[:length]) == mark for length, mark in marks)


def with_listing(listings: Sequence[Listing], new: Listing) -> tuple[Listing, ...]:
    return (*(old for old in listings if new.time - old.time < RETENTION), new)[-MAX_LISTINGS:]


def listing_in_view(listings: Sequence[Listing], topic: str, admin: str, now: datetime) -> Listing | None:
    """The latest, unless the admin may be looking at another: their own last one, or any since."""
    recent = [one for one in listings if one.topic == topic and now - one.time < STILL_IN_VIEW]
    own_last = max((place for place, one in enumerate(recent) if one.admin == admin), default=0)
    return _beyond_doubt(recent[own_last:])


def listing_quoted(listings: Sequence[Listing], quote: str) -> Listing | None:
    """The one with these words, which a client may have cut short."""
    quoted = letters(quote)
    fitting = [one for one in listings if one.message_id and opens_with(one.openings, quoted)]
    return _beyond_doubt([one for one in fitting if max(one.openings) == len(quoted)] or fitting)


def _beyond_doubt(listings: Sequence[Listing]) -> Listing | None:
    """The last that was sent, if all of them give each number to the same entry."""
    if len({tuple(one.items) for one in listings}) > 1:
        return None
    return next((one for one in reversed(listings) if one.message_id), None)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode()) & 0xFFFF
