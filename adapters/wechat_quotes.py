"""WeChat writes a quote into the reply's own text, with no id: `「Name：quoted」`, a rule of dashes, the reply."""

import re

from core.chat.message import Quote

_OPENINGS = ("「", '"', "“")
_END_OF_QUOTE = re.compile(r'[」"”][ \t]*\r?\n(?:[-–—][ \xa0]){5,20}[-–—][ \t]*(?:\r?\n|\Z)')
_COLON = re.compile(r"：|: ")


def split_quote(text: str) -> tuple[Quote | None, str]:
    """The quote, if any, and the member's own words. A quote within the quote is left out."""
    if not text.startswith(_OPENINGS):
        return None, text
    ends = list(_END_OF_QUOTE.finditer(text))
    if not ends or not (colon := _COLON.search(text, 1, ends[0].start())):
        return None, text
    quoted_from = ends[-2].end() if len(ends) > 1 else colon.end()
    quote = Quote(text[1 : colon.start()].strip(), text[quoted_from : ends[-1].start()].strip())
    return quote, text[ends[-1].end() :].strip()
