"""When two texts are the same word for word."""

import hashlib
import re

from core.chat.text import fold

_PAUSES = re.compile(r"(?:[\s?!,;。、~…\"“”]|\.(?![0-9a-z]))+")
_SPACE_BESIDE_HAN = re.compile(r" (?:(?<![!-~] )|(?![!-~]))")


def literal(text: str) -> str:
    """The text without what never changes a question: case, width, script, spacing and sentence punctuation."""
    return _SPACE_BESIDE_HAN.sub("", _PAUSES.sub(" ", fold(text)))


def digest(text: str) -> str:
    """Stands for a text that has to be recognised but not kept."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:24]
