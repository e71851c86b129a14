"""Quotes that WeChat, and the exporters of WeChat and QQ, write into the reply's own text."""

import re
from contextlib import suppress
from xml.etree import ElementTree

from core.chat.message import MAX_TEXT_LENGTH, Quote

Split = tuple[Quote | None, str]

_MENTION_END = "\u2005"
_OPENINGS = ("「", '"', "“")
_END_OF_QUOTE = re.compile(r'[」"”][ \t]*+\r?\n(?:[-–—][ \xa0]){5,20}[-–—][ \t]*+(?:\r?\n|\Z)')
_COLON = re.compile(r"：|: ")
_XML = re.compile(r"(?:[\w@-]{1,64}:\s*+)?(?=<\?xml|<msg>)")
_QUOTING_REPLY = "57"

_NAME = r"(?P<name>[^\n]{0,64}?)"
_BRACKETED = r"(?:[^\[\]]|\[[^\[\]]*+\])*+"
# Each has the quote after the reply, and up to the end of the text.
_QUOTES_AFTER = (
    # MemoTrace
    re.compile(rf"\n引用[:：] ?{_NAME}(?:：|: )(?P<quoted>.*)", re.DOTALL),
    # PyWxDump
    re.compile(rf"\n\[引用\]\([-0-9: ]{{0,30}}\){_NAME}:(?P<quoted>.*)", re.DOTALL),
)
# WeFlow, which leaves out a name that it does not know.
_IN_BRACKETS_AFTER = re.compile(rf"\[引用 (?:{_NAME}(?:：|: ))?(?P<quoted>.*)", re.DOTALL)
_QUOTES_BEFORE = (
    # chatlog
    re.compile(
        rf"> (?:\[引用\]|{_NAME}(?:\([^()\s]{{1,64}}\))? [-0-9]{{5,10}} [0-9:]{{5,8}}) *+\r?\n"
        r"(?P<quoted>(?:>[^\n]*+(?:\n|\Z))*+)"
    ),
    # qq-chat-exporter
    re.compile(rf"\[回复(?:消息| {_NAME}(?:：|: )(?P<quoted>{_BRACKETED}))\]"),
)


def trimmed(text: str) -> str:
    """Without the space around it, except the one that closes a mention."""
    core = text.rstrip()
    return core.lstrip() + (_MENTION_END if core and text.startswith(_MENTION_END, len(core)) else "")


def split_quote(text: str) -> Split:
    """The quote, if any, and the member's own words, as WeChat's clients write them."""
    return _above_a_rule(text) or _in_xml(text) or (None, text)


def split_exported_quote(text: str) -> Split:
    """Also knows the exporters' own forms, which in live chat would be what a member typed."""
    return _above_a_rule(text) or _in_xml(text) or _before(text) or _after(text) or (None, text)


def _above_a_rule(text: str) -> Split | None:
    """`「Name：quoted」`, a rule of dashes, the reply. A quote within the quote is left out."""
    if not text.startswith(_OPENINGS):
        return None
    ends = list(_END_OF_QUOTE.finditer(text))
    if not ends or not (colon := _COLON.search(text, 1, ends[0].start())):
        return None
    quoted_from = ends[-2].end() if len(ends) > 1 else colon.end()
    quote = Quote(text[1 : colon.start()].strip(), text[quoted_from : ends[-1].start()].strip())
    return quote, trimmed(text[ends[-1].end() :])


def _in_xml(text: str) -> Split | None:
    card = _card(text)
    if card is None or card.findtext("type", "").strip() != _QUOTING_REPLY:
        return None
    quoted = card.findtext("refermsg/content", "").strip()
    if _XML.match(quoted):
        inner = _card(quoted)
        quoted = "" if inner is None else inner.findtext("title", "")
    return Quote(card.findtext("refermsg/displayname", "").strip(), quoted), trimmed(card.findtext("title", ""))


def _card(text: str) -> ElementTree.Element | None:
    start = _XML.match(text)
    # Only a DOCTYPE can declare entities, and WeChat writes none.
    if start and len(text) <= 10 * MAX_TEXT_LENGTH and "<!DOCTYPE" not in text:
        with suppress(ElementTree.ParseError, ValueError):
            return ElementTree.fromstring(text[start.end() :]).find("appmsg")
    return None


def _before(text: str) -> Split | None:
    if not (found := next(filter(None, (form.match(text) for form in _QUOTES_BEFORE)), None)):
        return None
    quoted = "\n".join(line.removeprefix(">").strip() for line in (found["quoted"] or "").split("\n")).strip()
    return Quote((found["name"] or "").strip(), quoted) if quoted else None, trimmed(text[found.end() :])


def _after(text: str) -> Split | None:
    found = next(filter(None, (form.search(text) for form in _QUOTES_AFTER)), None)
    if not found and (closed := text.rstrip()).endswith("]"):
        found = _IN_BRACKETS_AFTER.search(closed[:-1])
    if not found:
        return None
    return Quote((found["name"] or "").strip(), found["quoted"].strip()), trimmed(text[: found.start()])
