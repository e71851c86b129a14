"""Folding, segmenting and comparing Chinese and English text."""

import functools
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable
from importlib import resources
from typing import Literal

import opencc

Language = Literal["zh", "en"]

HAN = re.compile(r"[\u3400-\u9fff]")
_HAN_OR_LATIN_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+(?:[.'+#_-][^\W_\u3400-\u9fff]+)*[+#]*")


def word_list(package: str, name: str) -> tuple[str, ...]:
    """The lines of a package's data file, without blank lines and `#` comments."""
    lines = resources.files(package).joinpath(name).read_text("utf-8").splitlines()
    return tuple(line.strip() for line in lines if line.strip() and not line.startswith("#"))


@functools.cache
def _to_simplified() -> Callable[[str], str]:
    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


@functools.cache
def _segmenter() -> Callable[[str], Iterable[str]]:
    import jieba  # slow to import, and English chat never needs it

    jieba.setLogLevel(logging.ERROR)
    cut: Callable[[str], Iterable[str]] = jieba.cut
    return cut


@functools.lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower case, half width and Simplified, with single spaces."""
    folded = " ".join(unicodedata.normalize("NFKC", text).replace("\0", " ").replace("’", "'").lower().split())
    return _to_simplified()(folded) if HAN.search(folded) else folded


@functools.lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The folded words, without punctuation."""
    runs = _HAN_OR_LATIN_RUN.findall(fold(text))
    return tuple(word for run in runs for word in (_segmenter()(run) if HAN.match(run) else [run]))


def language_of(text: str) -> Language:
    return "zh" if HAN.search(text) else "en"
