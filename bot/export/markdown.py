"""Markdown in which members' text is never markup."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.export.document import chapters, language_for, origin, size
from bot.export.entry import ExportedEntry
from bot.markup import Part, parts
from bot.wording import say
from core.chat.text import Language

_INLINE_MARK = re.compile(r"[\\*_\[\]#|~${}]")
# Not every renderer honours a backslash before these.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "&#96;"})
_BACKTICKS = re.compile("`+")
_LINE_MARK = re.compile(r"^([0-9]*)([-+=.):])")


def as_markdown(entries: Sequence[ExportedEntry]) -> str:
    language = language_for(entries)
    title = say(language, "export.faq")
    blocks = [] if entries else [f"# {title}", size(language, 0)]
    for chapter in chapters(entries):
        blocks += [f"# {_one_line(chapter.title)}", f"{title} · {size(language, len(chapter.entries))}"]
        blocks += (block for entry in chapter.entries for block in _entry(language, entry))
    return "\n\n".join([*blocks, "---", say(language, "export.source")]) + "\n"


def _entry(language: Language, entry: ExportedEntry) -> list[str]:
    notes = [origin(language, entry)]
    if entry.times_asked > 1:
        notes.append(say(language, "web.times_asked", count=entry.times_asked))
    heading = notes.pop(0) if entry.is_passage else entry.question
    warning = [f"**{say(language, 'chat.maybe_outdated')}**"] if entry.stale else []
    note = " · ".join([*warning, *(f"*{_one_line(text)}*" for text in notes)])
    blocks = [f'<a id="{entry.anchor}"></a>', f"## {_one_line(heading)}", _paragraphs(entry.answer), note]
    return list(filter(None, blocks))


def _one_line(text: str) -> str:
    return _joined(parts(" ".join(text.split())))


def _paragraphs(text: str) -> str:
    blocks: list[str] = []
    for is_block, run in groupby(parts("\n".join(text.splitlines())), key=lambda item: item[0] == "block"):
        if is_block:
            blocks += (_fenced(code) for _, code in run)
        else:
            lines = [_LINE_MARK.sub(r"\1\\\2", line.strip()) for line in _joined(run).split("\n")]
            # Two spaces keep a line break.
            blocks += ("  \n".join(paragraph) for filled, paragraph in groupby(lines, key=bool) if filled)
    return "\n\n".join(blocks)


def _fenced(code: str) -> str:
    """A fence longer than any in the code, which could otherwise end its own block."""
    fence = "`" * (max([2, *map(len, _BACKTICKS.findall(code))]) + 1)
    return f"{fence}\n{code}\n{fence}"


def _joined(pieces: Iterable[tuple[Part, str]]) -> str:
    # Only two code spans that touch give two backticks, which would pair up with others.
    return "".join(_inline(part, piece) for part, piece in pieces).replace("``", "` `")


def _inline(part: Part, piece: str) -> str:
    if part == "link":
        return f"<{piece}>"
    if part == "code":
        return f"`{piece}`"
    return _INLINE_MARK.sub(r"\\\g<0>", piece).translate(_ENTITIES)
