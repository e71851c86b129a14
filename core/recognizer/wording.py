"""What can be read off a message without the transformer: its set phrases and its n-grams."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.chat.text import fold, word_list

# People put the question first or last, so a long text is read at its two ends.
_END_LENGTH = 200
_LINK = re.compile(r"https?://[!-~]+")
_NAME = re.compile(r"(?<![a-z0-9_.`/+-])@(?!所有人|全体成员)[^\s@,:。!?]{1,32}(?![^\s@,:。!?])[ ,:]*")
_WECHAT_NAME = re.compile(r"@(?!所有人)[^@\n\u2005]{1,32}\u2005")
_NICK = re.compile(r"^(?!(?:q|question|ps|note|\w*error|update|reminder|psa|fyi|edit|btw):)[a-z_\[][!-9;-~]{1,20} ?: ")
_UNIT = re.compile(r"[a-z']+|\d+|\S")


def _phrase_patterns() -> dict[str, re.Pattern[str]]:
    alternatives = defaultdict(list)
    for line in word_list("core.recognizer", "phrases.txt"):
        name, pattern = line.split(maxsplit=1)
        alternatives[name].append(pattern)
    return {name: re.compile("|".join(patterns)) for name, patterns in alternatives.items()}


PHRASES = _phrase_patterns()


def plain(text: str) -> str:
    """Folded and cut to length, with "@" for each name and "http" for each link."""
    if len(text) > 2 * _END_LENGTH:
        text = f"{text[:_END_LENGTH]} {text[-_END_LENGTH:]}"
    text = _LINK.sub("http", fold(_WECHAT_NAME.sub("@ ", text)))
    return _NICK.sub("@ ", _NAME.sub("@ ", text)).strip()


@functools.lru_cache(maxsize=4096)
def phrases(text: str) -> tuple[bool, ...]:
    """For each of PHRASES, whether the plain text has it."""
    return tuple(pattern.search(text) is not None for pattern in PHRASES.values())


def units(text: str) -> list[str]:
    """A plain text's Chinese characters, English words, numbers and marks."""
    return _UNIT.findall(text)


def grams(text: str) -> list[str]:
    """A plain text's runs of up to three units, its phrases and its length, each once."""
    row = ["<s>", *("0" if unit.isdigit() else unit for unit in units(text)), "</s>"]
    found = [" ".join(row[start : start + size]) for size in (1, 2, 3) for start in range(len(row) - size + 1)]
    found += [f"<{name}>" for name, present in zip(PHRASES, phrases(text), strict=True) if present]
    return list(dict.fromkeys([*found, f"<length {len(row).bit_length()}>"]))


def gram_value(gram: str, grams_in_text: int) -> float:
    """Phrases count alike in any text; a run of units counts for less in a long one."""
    return 0.5 if gram.startswith("<") and gram.endswith(">") else float(grams_in_text**-0.5 * 2)


@dataclass(frozen=True)
class GramModel:
    """A linear model: one row of logits for each known gram."""

    rows: dict[str, int]
    table: NDArray[np.float32]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        result = np.zeros((len(texts), self.table.shape[1]), np.float32)
        for n, found in enumerate(map(grams, texts)):
            known = [gram for gram in found if gram in self.rows]
            values = np.array([gram_value(gram, len(found)) for gram in known], np.float32)
            result[n] = (self.table[[self.rows[gram] for gram in known]] * values[:, None]).sum(axis=0)
        return result

    def save(self, path: Path) -> None:
        names = np.frombuffer("\n".join(self.rows).encode("utf-8"), np.uint8)
        np.savez_compressed(path, grams=names, table=self.table.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> "GramModel":
        with np.load(path) as stored:
            names = stored["grams"].tobytes().decode("utf-8").split("\n")
            return cls({gram: row for row, gram in enumerate(names)}, stored["table"].astype(np.float32))
