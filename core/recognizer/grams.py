"""A linear model over a message's n-grams and set phrases. It is cheap, and errs elsewhere than the transformer."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from core.chat.text import word_list
from core.models.layers import Array, opened
from core.recognizer.inputs import normalized

GRAMS_FILE = "grams.safetensors"

# People put the question first or last, so a long text is read at its two ends.
_END_LENGTH = 200
_UNIT = re.compile(r"[a-z']+|\d+|\S")
_PHRASE_VALUE = 0.5


def _phrase_patterns() -> dict[str, re.Pattern[str]]:
    alternatives = defaultdict(list)
    for line in word_list(__package__, "phrases.txt"):
        name, pattern = line.split(maxsplit=1)
        alternatives[name].append(pattern)
    return {f"<{name}>": re.compile("|".join(patterns)) for name, patterns in alternatives.items()}


PHRASES = _phrase_patterns()


def grams(text: str) -> dict[str, float]:
    """Its runs of up to three characters or words, which count for less in a long text, its phrases and its length."""
    text = normalized(text)
    text = f"{text[:_END_LENGTH]} {text[-_END_LENGTH:]}" if len(text) > 2 * _END_LENGTH else text
    row = ["<s>", *("0" if unit.isdigit() else unit for unit in _UNIT.findall(text)), "</s>"]
    runs = dict.fromkeys(
        [*row, *map(" ".join, pairwise(row)), *map(" ".join, zip(row, row[1:], row[2:], strict=False))]
    )
    found = [*(name for name, pattern in PHRASES.items() if pattern.search(text)), f"<length {len(row).bit_length()}>"]
    return dict.fromkeys(runs, 2 / len(runs) ** 0.5) | dict.fromkeys(found, _PHRASE_VALUE)


@dataclass(frozen=True)
class GramModel:
    rows: dict[str, int]
    # For each known gram, its role and trait logits.
    table: Array

    def row(self, found: dict[str, float]) -> Array:
        """From a text's grams: its logits, then whether it has each phrase."""
        known = {row: value for gram, value in found.items() if (row := self.rows.get(gram)) is not None}
        logits = np.einsum("g,gl->l", np.fromiter(known.values(), np.float32), self.table.take(list(known), axis=0))
        return np.concatenate([logits, [name in found for name in PHRASES]], dtype=np.float32)

    def save(self, path: Path) -> None:
        names = np.frombuffer("\n".join(self.rows).encode("utf-8"), np.uint8)
        save_file({"grams": names, "table": self.table.astype(np.float16)}, path)

    @classmethod
    def load(cls, path: Path) -> "GramModel":
        with opened(path) as tensors:
            names = tensors.get_tensor("grams").tobytes().decode("utf-8").split("\n")
            return cls({gram: row for row, gram in enumerate(names)}, tensors.get_tensor("table").astype(np.float32))
