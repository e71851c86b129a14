"""The matcher's word lists, and a wording's terms: what retrieval looks up and what two wordings are compared by."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.chat.text import HAN, word_list

_PACKAGE = "core.matcher"
_UNIT = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+(?:['.][^\W_\u3400-\u9fff]+)*[+#]*")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:'s|ings?|ed|es|e|(?<!s)s)$")
_DOUBLED = re.compile(r"(?<=[a-z]{2})([bdgmnprt])\1$")

Phrase = tuple[str, ...]


@functools.lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Crude, but the same for both sides: close, closes and closing are all "clos"."""
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


def units(text: str) -> Phrase:
    """A folded text as single Han characters and the stems of other words."""
    return tuple(stem(unit) for unit in _UNIT.findall(text))


def alternatives(name: str) -> list[list[list[str]]]:
    """A word list's lines, each as its alternatives, each of those as the ways to say it."""
    return [[sense.strip().split("/") for sense in line.split("|")] for line in word_list(_PACKAGE, name)]


class Phrases:
    """Finds a word list's phrases in a text. A phrase's senses are (line, alternative) pairs."""

    def __init__(self, lines: Sequence[Sequence[Sequence[str]]]) -> None:
        self._senses: dict[Phrase, list[tuple[int, int]]] = defaultdict(list)
        for line, senses in enumerate(lines):
            for sense, ways in enumerate(senses):
                for phrase in dict.fromkeys(map(units, ways)):
                    self._senses[phrase].append((line, sense))
        self._longest = max(map(len, self._senses))

    def find(self, text: Phrase) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
        """The start, end and senses of the longest phrase at each place."""
        covered = 0
        for start in range(len(text)):
            for end in range(min(len(text), start + self._longest), max(start, covered), -1):
                if senses := self._senses.get(text[start:end]):
                    yield start, end, senses
                    covered = end
                    break


CONTRASTS = Phrases(alternatives("contrasts.txt"))
SENSES = Phrases(alternatives("synonyms.txt") + alternatives("contrasts.txt"))
STOPWORDS = frozenset(stem(word) for line in word_list(_PACKAGE, "stopwords.txt") for word in line.split())


def terms(words: Sequence[str]) -> frozenset[str]:
    """Content words, their Han characters (物业费 shares two with 物业), and a term for each listed meaning."""
    content = [word for word in map(stem, words) if word not in STOPWORDS]
    parts = [unit for word in content for unit in units(word) if HAN.match(unit) or unit != word]
    found = SENSES.find(units(" ".join(words)))
    meanings = [f"{line}|{sense}" for _, _, senses in found for line, sense in senses[:1]]
    return frozenset([*content, *parts, *meanings])
