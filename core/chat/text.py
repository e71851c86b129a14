"""Folding and comparing Chinese and English text."""

import functools
import re
import unicodedata
from collections.abc import Callable
from importlib import resources
from typing import Literal

import opencc

Language = Literal["zh", "en"]

HAN = re.compile(r"[\u3400-\u9fff]")


def word_list(package: str, name: str) -> tuple[str, ...]:
    """The lines of a package's data file, without blank lines and `#` comments."""
    lines = resources.files(package).joinpath(name).read_text("utf-8").splitlines()
    return tuple(line.strip() for line in lines if line.strip() and not line.startswith("#"))


@functools.cache
def _to_simplified() -> Callable[[str], str]:
    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


@functools.lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower case, half width and Simplified, with single spaces."""
    folded = " ".join(unicodedata.normalize("NFKC", text).replace("\0", " ").replace("’", "'").lower().split())
    return _to_simplified()(folded) if HAN.search(folded) else folded


def language_of(text: str) -> Language:
    return "zh" if HAN.search(text) else "en"
