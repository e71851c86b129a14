"""Word vectors from the base encoder's embedding table, in place of the paper's Wikipedia vectors."""

import functools
import re
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from core.chat.text import fold
from core.models.base import BaseModel
from core.models.layers import WIDTH
from core.models.tokens import END, vocabulary
from core.models.words import word_table
from core.paper.words import words

# The paper's `timesteps`. As in Keras, a longer text keeps its end.
MAX_WORDS = 50
_PIECES_PER_WORD = 8
_MARK = re.compile(r"([?!,:。])")


def words_and_marks(text: str) -> list[str]:
    parts = _MARK.split(fold(text))
    return [word for n, part in enumerate(parts) for word in ((part,) if n % 2 else words(part))][-MAX_WORDS:]


class WordVectors:
    def __init__(self, base: BaseModel) -> None:
        self._vocabulary = vocabulary(base)
        self._table = word_table(base)
        self._vector = functools.lru_cache(maxsize=16_384)(self._mean_of_pieces)

    def __call__(self, text: str) -> Tensor:
        """[words, WIDTH]. A text without words is one row of zeros."""
        return torch.stack([self._vector(word) for word in words_and_marks(text)] or [torch.zeros(WIDTH)])

    def _mean_of_pieces(self, word: str) -> Tensor:
        pieces = list(self._vocabulary.single(word, _PIECES_PER_WORD)[1:-1])
        return functional.layer_norm(torch.from_numpy(self._table.rows(pieces or [END])).sum(dim=0), [WIDTH])


def padded(texts: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The texts as [texts, longest, WIDTH], and their lengths."""
    return pad_sequence(list(texts), batch_first=True), torch.tensor([len(text) for text in texts])


def max_pooled(states: Tensor, lengths: Tensor) -> Tensor:
    """The largest value over each text's own steps of `states`, [texts, steps, width]."""
    padding = torch.arange(states.shape[1]) >= lengths[:, None]
    return states.masked_fill(padding[..., None], -torch.inf).amax(dim=1)
