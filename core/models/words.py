"""A base model's table of word vectors, left on disk."""

import functools
import threading

import numpy as np
from cachetools import LRUCache

from core.models.base import WEIGHTS_FILE, BaseModel
from core.models.layers import Array, opened, stored_name
from core.models.tokens import Tokens

_ROWS_KEPT = 8000


class WordTable:
    """It is 380 MB, of which a chat uses little. The file is opened for each look-up, so that none stays mapped."""

    def __init__(self, base: BaseModel) -> None:
        self._file = base.fetch(WEIGHTS_FILE)
        with opened(self._file) as tensors:
            self._name = stored_name(tensors, "word_embeddings.weight")
        self._rows: LRUCache[int, Array] = LRUCache(_ROWS_KEPT)
        self._lock = threading.Lock()

    def rows(self, ids: Tokens) -> Array:
        with self._lock:
            found = {token: self._rows[token] for token in ids if token in self._rows}
            if missing := set(ids) - found.keys():
                with opened(self._file) as tensors:
                    table = tensors.get_slice(self._name)
                    for token in missing:
                        self._rows[token] = found[token] = np.array(table[token : token + 1][0], np.float32)
        return np.stack([found[token] for token in ids])


@functools.cache
def word_table(base: BaseModel) -> WordTable:
    return WordTable(base)
