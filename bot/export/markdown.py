"""Markdown in which members' text is never markup."""

import re
from collections.abc import Sequence
from itertools import groupby

from bot.export.document import chapters, labels_for
from bot.export.entry import ExportedEntry
from bot.markup import Part, parts

_INLINE_MARK = re.compile(r"[\\`*_\[\]<>&#|~${}]")
_LINE_MARK = re.compile(r"^([0-9]*)([-+=.):])")


def as_markdown(entries: Sequence[ExportedEntry]) -> str:
    labels = labels_for(entries)
    blocks = [] if entries else [f"# {labels.faq}", labels.empty]
    for chapter in chapters(entries):
        blocks += [f"# {_one_line(chapter.title)}", f"{labels.faq} · {labels.size(len(chapter.entries))}"]
        for entry in chapter.entries:
            note = " · ".join(filter(None, [labels.origin(entry), labels.popularity(entry)]))
            blocks += [f"## {_one_line(entry.question)}", _paragraphs(entry.answer), f"*{_one_line(note)}*"]
    return "\n\n".join([*blocks, "---", labels.source]) + "\n"


def _one_line(text: str) -> str:
    return "".join(_inline(part, piece) for part, piece in parts(" ".join(text.split())))


def _paragraphs(text: str) -> str:
    blocks: list[str] = []
    for is_block, run in groupby(parts("\n".join(text.splitlines())), key=lambda item: item[0] == "block"):
        if is_block:
            blocks += (f"```\n{code}\n```" for _, code in run)
        else:
            inline = "".join(_inline(part, piece) for part, piece in run)
            lines = [_LINE_MARK.sub(r"\1\\\2", line.strip()) for line in inline.split("\n")]
            # Two spaces keep a line break.
            blocks += ("  \n".join(paragraph) for filled, paragraph in groupby(lines, key=bool) if filled)
    return "\n\n".join(blocks)


def _inline(part: Part, piece: str) -> str:
    if part == "link":
        return f"<{piece}>"
    if part == "code":
        return f"`{piece}`"
    return _INLINE_MARK.sub(r"\\\g<0>", piece)
