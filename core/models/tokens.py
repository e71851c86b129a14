"""Text as token ids. Both base models have the XLM-R vocabulary, so one tokenizer serves them."""

import functools
from collections.abc import Sequence

from sentencepiece import SentencePieceProcessor

from core.chat.text import HAN
from core.errors import UserError
from core.models.base import TOKENIZER_FILE, BaseModel

Tokens = Sequence[int]

START, END, _UNKNOWN = 0, 2, 3
_LONGEST_TOKEN = 16
_COMMON_TOKENS = 15_000


class Vocabulary:
    def __init__(self, base: BaseModel) -> None:
        file = base.fetch(TOKENIZER_FILE)
        try:
            self._pieces = SentencePieceProcessor(model_proto=file.read_bytes())
        except RuntimeError:
            raise UserError(f"{file} is damaged. Delete it, and download it again.") from None

    def single(self, text: str, limit: int) -> Tokens:
        return [START, *self.ids(text, limit), END]

    def ids(self, text: str, limit: int) -> list[int]:
        """At most `limit`. A long text loses its middle, since people put the question first or last."""
        if len(text) > 2 * (reach := limit * _LONGEST_TOKEN):
            text = f"{text[:reach]} {text[-reach:]}"
        ids = list(map(_model_id, self._pieces.encode(text)))
        return ids if len(ids) <= limit else ids[: limit - limit // 2] + ids[-(limit // 2) :]

    def chinese_and_english(self) -> list[int]:
        """The commoner tokens of Han characters, and of plain ASCII."""
        pieces = {piece: self._pieces.id_to_piece(piece).lstrip("▁") for piece in range(_UNKNOWN, len(self._pieces))}
        english = [piece for piece, text in pieces.items() if text.isascii()]
        chinese = [piece for piece, text in pieces.items() if HAN.match(text)]
        return [_model_id(piece) for pieces in (english, chinese) for piece in pieces[:_COMMON_TOKENS]]

    def located(self, text: str) -> list[tuple[int, int, int]]:
        """Each token's id, and where in the text it starts and ends."""
        found = self._pieces.encode(text, return_type="offset_mapping")
        return [
            (_model_id(piece), start, end) for piece, (start, end) in zip(found["ids"], found["offsets"], strict=True)
        ]


def _model_id(piece: int) -> int:
    """XLM-R numbers SentencePiece's vocabulary from 1, and moves its unknown piece."""
    return piece + 1 if piece else _UNKNOWN


@functools.cache
def vocabulary(base: BaseModel) -> Vocabulary:
    return Vocabulary(base)
