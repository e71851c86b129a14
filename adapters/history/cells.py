"""Keeps a spreadsheet from running a cell as a formula or rewriting it as a number."""

import re

_FORMULA = r"\s*+[-=+@＝＋－＠].*|[\t\r].*"
_REWRITTEN = r"0\d++|\d{12,}+|\d++\.\d*0|\d++(?:[.,]\d++)?[eE][-+]?\d+|\d{1,4}[-/]\d{1,2}(?:[-/]\d{1,4})?"
_UNSAFE = re.compile(rf"'*+(?:{_FORMULA}|{_REWRITTEN})", re.DOTALL)
_DAMAGED = re.compile(r"-?\d(?:[.,]\d+)?E\+\d\d|#NAME\?|#VALUE!|#REF!|#DIV/0!|#{5,}")


def protect(text: str) -> str:
    return f"'{text}" if _UNSAFE.fullmatch(text) else text


def unprotect(cell: str) -> str:
    return cell.removeprefix("'") if _UNSAFE.fullmatch(cell) else cell


def is_damaged(cell: str) -> bool:
    """What a spreadsheet leaves of a long number, or of text that it took for a formula."""
    return bool(_DAMAGED.fullmatch(cell))
