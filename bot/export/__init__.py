"""An FAQ as a file."""

from collections.abc import Sequence
from enum import StrEnum

from bot.export.data import as_csv, as_json_lines
from bot.export.entry import ExportedEntry, exported
from bot.export.html import as_html
from bot.export.markdown import as_markdown

__all__ = ["ExportedEntry", "Format", "exported", "render"]


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    MD = "md"
    HTML = "html"


_WRITERS = {Format.JSONL: as_json_lines, Format.CSV: as_csv, Format.MD: as_markdown, Format.HTML: as_html}


def render(entries: Sequence[ExportedEntry], format: Format) -> bytes:
    in_order = sorted(entries, key=lambda entry: entry.group)
    # Excel takes a CSV file for UTF-8 only where it starts with a byte-order mark.
    return _WRITERS[format](in_order).encode("utf-8-sig" if format == Format.CSV else "utf-8")
