"""Word segmentation, which only the paper's methods need."""

import functools
import logging
import re

import jieba

from core.chat.text import HAN, fold

_HAN_OR_LATIN_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+(?:[.'+#_-][^\W_\u3400-\u9fff]+)*[+#]*")

jieba.setLogLevel(logging.ERROR)


@functools.lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The folded words, without punctuation."""
    runs = _HAN_OR_LATIN_RUN.findall(fold(text))
    return tuple(word for run in runs for word in (jieba.cut(run) if HAN.match(run) else [run]))
