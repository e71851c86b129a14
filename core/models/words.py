"""A base model's table of word vectors, left on disk."""

import functools
import threading
from contextlib import ExitStack

import numpy as np

from core.models.base import WEIGHTS_FILE, BaseModel
from core.models.layers import Array, opened, stored_name
from core.models.tokens import Tokens

_ROWS_KEPT = 10_000
# Opening the file for each look-up took a tenth of an import's time in Python.
_ROWS_AN_OPENING = 200


class WordTable:
    """It is 380 MB, of which a chat uses little. The file is opened anew now and then, so that little stays mapped."""

    def __init__(self, base: BaseModel) -> None:
        self._file, self._opening, self._lock = base.fetch(WEIGHTS_FILE), ExitStack(), threading.Lock()
        self._row = functools.lru_cache(_ROWS_KEPT)(self._read)
        self._reopen()

    def rows(self, ids: Tokens) -> Array:
        return np.concatenate(list(map(self._row, ids)), dtype=np.float32)

    def _read(self, token: int) -> Array:
        with self._lock:
            if self._rows_read == _ROWS_AN_OPENING:
                self._reopen()
            self._rows_read += 1
            return np.array(self._table[token : token + 1])

    def _reopen(self) -> None:
        self._opening.close()
        tensors = self._opening.enter_context(opened(self._file))
        self._table, self._rows_read = tensors.get_slice(stored_name(tensors, "word_embeddings.weight")), 0


@functools.cache
def word_table(base: BaseModel) -> WordTable:
    return WordTable(base)
