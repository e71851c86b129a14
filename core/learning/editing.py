"""An entry as the plain texts of a form or a file, and those texts back into the entry."""

from collections.abc import Iterable
from dataclasses import replace

from core.chat.printable import printable
from core.faq.entry import Entry, Excerpt, Wording
from core.faq.literal import literal


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def same_text(one: str, other: str) -> bool:
    """Forms and spreadsheets change line endings and trim, and exports drop control characters."""
    return printable(one).strip() == printable(other).strip()


def other_wordings(entry: Entry) -> list[str]:
    """All but `entry.question`. Where that is a title, the full text is one of them."""
    return [wording.text for wording in entry.wordings[entry.question == entry.wordings[0].text :]]


def reworded(entry: Entry, question: Excerpt, others: Iterable[Excerpt]) -> Entry:
    """The entry with just these wordings. Those that it had already keep their authors."""
    known = {one_line(wording.text): wording for wording in reversed(entry.wordings)}
    rest = [known.get(one_line(other.text), Wording((other,))) for other in others]
    first = replace(known.get(one_line(question.text), Wording((question,))), title="")
    if one_line(question.text) == one_line(entry.question) and entry.wordings[0] in rest:
        first = entry.wordings[0]
    distinct: dict[str, Wording] = {}
    for wording in (first, *rest):
        distinct.setdefault(literal(wording.text), wording)
    return replace(entry, wordings=tuple(distinct.values()))


def with_passage(entry: Entry, passage: Excerpt) -> Entry:
    """A corrected passage must not keep the old one as its question."""
    return replace(entry, wordings=(Wording((passage,)), *entry.wordings[1:]))


def merged_wordings(shown: list[str], typed: list[str], current: list[str]) -> list[str]:
    """What an admin typed over `shown`, together with what others have added and removed since."""
    before, now = set(map(one_line, shown)), set(map(one_line, current))
    removed = before - now
    return [text for text in typed if one_line(text) not in removed] + [t for t in current if one_line(t) not in before]
