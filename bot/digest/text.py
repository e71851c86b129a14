"""A digest in words, for a chat, a terminal or a page."""

from collections.abc import Iterator
from dataclasses import dataclass

from adapters.outgoing import cut
from bot.digest import WEEK, Digest
from bot.wording import say
from core.chat.text import Language
from core.faq.entry import Entry
from core.faq.freshness import doubt
from core.learning.editing import one_line

# By section: how many entries it shows, and how much of each answer. Together they fit in one Telegram message.
_ROOM = {"review": (3, 160), "doubts": (3, 160), "unanswered": (5, 0), "offers": (3, 0), "new": (5, 60)}
_QUESTION_LENGTH = 70


@dataclass(frozen=True, slots=True)
class Item:
    number: int
    entry: Entry
    question: str
    # Why it waits, or how often it was asked.
    note: str
    answer: str
    # Whether it shows all that an admin would vouch for.
    is_whole: bool
    # The published entry that an offer probably repeats.
    like: Entry | None


@dataclass(frozen=True, slots=True)
class Section:
    # The name of the digest's list.
    kind: str
    title: str
    items: list[Item]
    not_shown: int


def period(digest: Digest) -> str:
    return f"{(digest.now - WEEK).date()} – {digest.now.date()}"


def summary(digest: Digest, language: Language) -> list[str]:
    """What the bot said, and how it was received."""
    if not (digest.has_activity or digest.backlog):
        return [say(language, "digest.empty")]
    lines = [
        say(language, f"digest.{name}", given=one.given, thanked=one.thanked, wrong=one.called_wrong)
        for name, one in (("replies", digest.replies), ("hints", digest.hints))
        if one.given
    ] or [say(language, "digest.no_replies")]
    return [*lines, say(language, "digest.held_back", count=digest.held_back)] if digest.held_back else lines


def sections(digest: Digest, language: Language) -> Iterator[Section]:
    """Their items are numbered straight through."""
    first = 1
    for kind, (count, _) in _ROOM.items():
        entries: list[Entry] = getattr(digest, kind)
        items = [_item(digest, kind, number, entry, language) for number, entry in enumerate(entries[:count], first)]
        first += len(items)
        if items:
            yield Section(kind, say(language, f"digest.{kind}", count=len(entries)), items, len(entries) - len(items))


def digest_text(digest: Digest, language: Language) -> str:
    heading = say(language, "digest.heading", group=_line(digest.name, _QUESTION_LENGTH), period=period(digest))
    blocks = ["\n".join([heading, *summary(digest, language)])]
    for section in sections(digest, language):
        lines = [section.title]
        for item in section.items:
            lines.append(f"{item.number}. {item.question}" + (f" ({item.note})" if item.note else ""))
            if item.answer:
                lines.append(f"→ {item.answer}")
        if section.not_shown:
            lines.append(say(language, "digest.more", count=section.not_shown))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _item(digest: Digest, kind: str, number: int, entry: Entry, language: Language) -> Item:
    answer, like = entry.answer, digest.likes.get(entry.id)
    note = say(language, "digest.times_asked", count=entry.times_asked) if entry.times_asked > 1 else ""
    if kind == "review" and entry.proposal:
        answer, note = entry.proposal.answer, say(language, f"hold.{entry.proposal.hold}")
    elif kind == "doubts":
        note = say(language, f"doubt.{doubt(entry, digest.now)}")
    elif like:
        note = f"{say(language, 'digest.probably')} {_line(like.question, _QUESTION_LENGTH)}"
    whole = (say(language, "digest.notice") if entry.is_passage else entry.question, answer.text if answer else "")
    shown = (_line(whole[0], _QUESTION_LENGTH), _line(whole[1], _ROOM[kind][1]) if answer else "")
    return Item(number, entry, shown[0], note, shown[1], shown == tuple(map(one_line, whole)), like)


def _line(text: str, limit: int) -> str:
    return cut(one_line(text), limit)
