"""When two sources hold the same message. Ids cannot tell, since each source numbers its messages itself."""

import unicodedata
import zlib
from dataclasses import dataclass

from core.chat.message import Message, placeholder_kind

# Spreadsheets and pasted chat drop the seconds.
SAME_MOMENT_SECONDS = 60
# So few bits tell one minute's messages apart, and give away no words.
_CHECKSUM_MASK = 0xFFFFF
# From this many letters, two members seldom write the same in one minute.
_DISTINCTIVE = 6


def letters(text: str) -> str:
    """What survives a spreadsheet, which changes spaces and quotation marks and turns emoji into "?"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).casefold()


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode()) & _CHECKSUM_MASK


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """All that is kept of a message for good. Its text, member id and name are checksums, 0 where it has none."""

    time: float
    # None for an id from format 1, whose message was sent at `time` or earlier.
    text: int | None
    member: int
    sender: int

    @staticmethod
    def of(message: Message) -> "Fingerprint":
        text = "" if placeholder_kind(message.text) else letters(message.text)
        member = message.sender_id if message.sender_id != message.sender else ""
        return Fingerprint(message.time.timestamp(), *map(_checksum, (text, member, letters(message.sender))))


def is_same(message: Message, its: Fingerprint, stored: Fingerprint, same_id: bool) -> bool:
    if stored.text is None:
        return same_id and (message.time_guessed or its.time <= stored.time)
    if message.time_guessed:
        return same_id and its.text == stored.text
    if its.text != stored.text or abs(its.time - stored.time) >= SAME_MOMENT_SECONDS:
        return False
    if same_id or its.sender == stored.sender or (its.member and its.member == stored.member):
        return True
    # An export shows the names in its maker's contacts, which the bot never sees.
    return not (its.member and stored.member) and len(letters(message.text)) >= _DISTINCTIVE
