"""The numbered lists of /faq and /unanswered, and the entries that an admin's numbers mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bot.chat.answers import QUESTION_LENGTH, listing
from bot.chat.request import Request
from bot.links import page_path
from bot.wording import say, shortened
from core.chat.text import Language
from core.faq.entry import Entry
from core.group import Group, member_key
from core.group.listings import Listing, listing_in_view, openings_of, version, with_listing
from core.group.shared import is_shared
from core.loading import Models
from core.pipeline import RELATED
from core.replies import shared

_UNANSWERED_LISTED = 8
_NUMBER = r"[#＃第]?\s*(\d{1,2})(?!\d)\s*?[条條项項]?"
# "2.5 kg", "2:30" and "2号楼" start with no item's number.
_NUMBER_THEN_TEXT = re.compile(rf"{_NUMBER}(?:\s*[|｜丨]|[.．:：,，](?!\d)|[、。)）]|\s|$)(.*)", re.DOTALL)
_ONLY_NUMBERS = re.compile(rf"(?:{_NUMBER}(?:[\s,，、.。和]|and)*+)++")


class Unclear(Exception):
    """The command was not carried out. The text tells the admin why, and what to send."""


@dataclass(frozen=True, slots=True)
class Shown:
    text: str
    entries: Sequence[Entry]


def closest(group: Group, models: Models, query: str, language: Language, now: datetime, public_url: str) -> Shown:
    """Without a query, the most asked."""
    if query:
        entries = shared.search(group, models.matcher, query, RELATED, now)
        heading = "closest" if entries else "nothing_close"
    else:
        entries = shared.most_asked(group, models.matcher, RELATED, now)
        heading = "most_asked" if entries else "no_entries"
    blocks = [say(language, f"chat.{heading}"), *listing(entries, language, now)]
    if public_url:
        blocks.append(say(language, "chat.whole_faq", link=public_url + page_path(group)))
    return Shown("\n\n".join(blocks), entries)


def unanswered(group: Group, language: Language) -> Shown:
    entries = group.faq.unanswered()[:_UNANSWERED_LISTED]
    lines = [f"{number}. {shortened(entry.question, QUESTION_LENGTH)}" for number, entry in enumerate(entries, 1)]
    return Shown("\n".join([say(language, "chat.unanswered" if entries else "chat.none_unanswered"), *lines]), entries)


def show(request: Request, shown: Shown) -> str:
    """Remember the list's numbers. Returns its text, which tells an admin what to do with them."""
    group, message, text = request.group, request.message, shown.text
    if not shown.entries or message.missed:
        return text
    is_unanswered = not shown.entries[0].answer
    if message.from_admin:
        text += "\n\n" + request.say("answer_by_number" if is_unanswered else "change_by_number")
    new = Listing(
        command=message.id,
        time=message.time,
        topic=message.topic,
        admin=member_key(message.member) if message.from_admin else "",
        unanswered=is_unanswered,
        items={entry.id: version(entry) for entry in shown.entries},
        openings=openings_of(text),
    )
    group.profile = replace(group.profile, listings=with_listing(group.profile.listings, new))
    return text


def note_sent(command: str, message_id: str, group: Group) -> None:
    listings = (
        replace(one, message_id=message_id) if one.command == command else one for one in group.profile.listings
    )
    group.profile = replace(group.profile, listings=tuple(listings))


def number_and_text(argument: str) -> tuple[int, str] | None:
    found = _NUMBER_THEN_TEXT.fullmatch(argument)
    return (int(found[1]), found[2].strip()) if found else None


def only_numbers(argument: str) -> list[int]:
    return list(dict.fromkeys(map(int, re.findall(r"\d+", argument)))) if _ONLY_NUMBERS.fullmatch(argument) else []


def replied_to(request: Request) -> Listing | None:
    """The list that the command quotes, or whose own command it quotes."""
    quoted = request.message.reply_to
    return next((one for one in request.group.profile.listings if one.message_id and quoted in _ids(one)), None)


def in_view(request: Request, only_unanswered: bool = False) -> Listing | None:
    message = request.message
    listings = [one for one in request.group.profile.listings if one.unanswered or not only_unanswered]
    return listing_in_view(listings, message.topic, member_key(message.member), message.time)


def entry_at(request: Request, shown: Listing | None, number: int) -> Entry:
    """Only while it is as the list showed it."""
    if shown is None:
        raise Unclear(request.say("which_list"))
    if not 1 <= number <= len(shown.items):
        raise Unclear(request.say("no_such_number", number=number, last=len(shown.items)))
    entry_id = list(shown.items)[number - 1]
    if is_shared(entry_id):
        raise Unclear(say(request.language, "reply.not_ours"))
    entry = request.group.faq.entries.get(entry_id)
    if entry is None or version(entry) != shown.items[entry_id]:
        raise Unclear(request.say("item_changed" if entry else "item_gone", number=number))
    return entry


def note_own_change(group: Group, shown: Listing, entry_id: str) -> None:
    """So that the admin can mend a slip by the same number."""
    known = replace(shown, items=shown.items | {entry_id: version(group.faq.entries[entry_id])})
    listings = (known if one.command == shown.command else one for one in group.profile.listings)
    group.profile = replace(group.profile, listings=tuple(listings))


def _ids(shown: Listing) -> tuple[str, str]:
    return shown.message_id, shown.command
