"""Text as token ids. Both base models have the XLM-R vocabulary, so one tokenizer serves them."""

import functools
from collections.abc import Sequence

from tokenizers import Tokenizer

from core.models.base import TOKENIZER_FILE, BaseModel

Tokens = Sequence[int]

_START, _END, _UNKNOWN = 0, 2, 3
_LONGEST_TOKEN = 16


class Vocabulary:
    def __init__(self, base: BaseModel) -> None:
        self._tokenizer = Tokenizer.from_file(str(base.fetch(TOKENIZER_FILE)))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def single(self, text: str, limit: int) -> Tokens:
        return [_START, *self._pieces(text, limit), _END]

    def pair(self, first: str, second: str, limit: int) -> Tokens:
        return [_START, *self._pieces(first, limit), _END, _END, *self._pieces(second, limit), _END]

    def _pieces(self, text: str, limit: int) -> list[int]:
        """At most `limit` ids. A long text loses its middle, since people put the question first or last."""
        if len(text) > 2 * (reach := limit * _LONGEST_TOKEN):
            text = f"{text[:reach]} {text[-reach:]}"
        # The ids below _UNKNOWN are markers, which a member who types "</s>" must not get.
        ids = [max(piece, _UNKNOWN) for piece in self._tokenizer.encode(text, add_special_tokens=False).ids]
        return ids if len(ids) <= limit else ids[: limit - limit // 2] + ids[-(limit // 2) :]


@functools.cache
def vocabulary(base: BaseModel) -> Vocabulary:
    """Shared, because one takes about 250 MB."""
    return Vocabulary(base)
