"""A text's terms: what retrieval looks up beside the vectors, so that a rare name or code is never overlooked."""

import functools
import itertools
import re

from core.chat.text import HAN, word_list
from core.matcher.inputs import gist

_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+(?:['.][^\W_\u3400-\u9fff]+)*[+#]*")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:'s|ings?|ed|es|e|(?<!s)s)$")
_DOUBLED = re.compile(r"(?<=[a-z]{2})([bdgmnprt])\1$")
_LONGEST_TEXT = 400
# Raised whenever `terms` would give something else, since they are stored.
TERMS_VERSION = 1


@functools.lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Crude, but the same for both sides: close, closes and closing are all "clos"."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


STOPWORDS = frozenset(stem(word) for line in word_list(__package__, "stopwords.txt") for word in line.split())


def units(text: str) -> list[str]:
    """A folded text as single Han characters and the stems of other words."""
    return [unit for run in _RUN.findall(text) for unit in (run if HAN.match(run) else [stem(run)])]


def terms(text: str) -> frozenset[str]:
    """Content words. Chinese is not segmented, but taken by single characters and by pairs."""
    found = [unit if unit not in STOPWORDS else "" for unit in units(gist(text[:_LONGEST_TEXT]))]
    pairs = (a + b for a, b in itertools.pairwise(found) if HAN.match(a) and HAN.match(b))
    return frozenset([*filter(None, found), *pairs])
