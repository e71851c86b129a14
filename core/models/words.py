"""A base model's table of word vectors, left on disk."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from core.errors import UserError

_NAME = "embeddings.word_embeddings.weight"
_HEADER_LENGTH_BYTES = 8


class WordTable:
    """It is 380 MB, of which a chat uses little. Rows are read one by one, since a memory map soon holds them all."""

    def __init__(self, safetensors_file: Path) -> None:
        self._file = safetensors_file
        with safetensors_file.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(_HEADER_LENGTH_BYTES), "little")))
            (table,) = (about for name, about in header.items() if name.endswith(_NAME))
            self._start: int = file.tell() + table["data_offsets"][0]
        if table["dtype"] != "F32":
            raise UserError(f"{safetensors_file} is a converted model. groupfaq needs the original file.")
        self._width: int = table["shape"][1]

    def rows(self, ids: Sequence[int]) -> Tensor:
        distinct, places = np.unique(ids, return_inverse=True)
        rows = np.empty((len(distinct), self._width), "<f4")
        with self._file.open("rb", buffering=0) as file:
            for token, row in zip(distinct.tolist(), rows, strict=True):
                file.seek(self._start + token * row.nbytes)
                file.readinto(row.data)
        return torch.from_numpy(rows[places])
