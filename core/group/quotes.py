"""Finding the message that a WeChat-style quote means, from its sender and words."""

from dataclasses import replace

from core.chat.identity import letters
from core.chat.message import Message, Quote
from core.group import RETENTION, Group
from core.group.listings import listing_quoted, opens_with

# Clients cut a long quote short, so only its start is compared.
_COMPARED = 40
# Stands for a quoted message that is not kept, so that the quoting one is still known to be about something else.
_UNKNOWN = "?"


def opening(text: str) -> str:
    return "".join(text[: _COMPARED * 10].split()).rstrip(".…")[:_COMPARED]


def openings_meant(quote: Quote) -> tuple[str, str]:
    """The first and the last opening, in sorted order, that the quoted message can have."""
    start = opening(quote.text)
    return start, start + ("\U0010ffff" if start and quote.text.rstrip().endswith(("…", "...")) else "")


def resolve_quote(group: Group, message: Message) -> Message:
    """The message with a reply link in place of its quote, whose words are somebody else's and are not kept."""
    quote = message.quote
    if quote is None:
        return message
    first, last = openings_meant(quote)
    turns = [
        stored
        for stored in group.turns.values()
        if first
        and first <= opening(stored.turn.message.text) <= last
        and message.time - stored.turn.message.time <= RETENTION
    ]
    # The quote may show an alias that the message does not carry, so the sender only breaks ties.
    turn = max(turns, key=lambda stored: (stored.turn.message.sender == quote.sender, stored.position), default=None)
    whole = "".join(quote.text.split()).rstrip(".…")
    replies = [reply for reply in group.replies.values() if whole and "".join(reply.text.split()).startswith(whole)]
    quoted = letters(quote.text)
    replies += [reply for reply in group.replies.values() if opens_with(reply.openings, quoted)]
    own = max(replies, key=lambda reply: reply.time, default=None) or listing_quoted(group.profile.listings, quote.text)
    target = turn.turn.id if turn else own.message_id if own else _UNKNOWN
    return replace(message, quote=None, reply_to=message.reply_to or target)
