"""The lower half of the encoder, tuned to tell what a message does in a chat."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from core.models.base import BaseModel
from core.models.network import WIDTH, MiniLM
from core.models.tokens import Tokens

DEPTH = 6
MAX_TOKENS = 44
# The size of each of a message's two vectors: what it asks for, and what it offers.
VECTOR_SIZE = 64


class Role(IntEnum):
    FAQ_QUESTION = 0
    OTHER_QUESTION = 1
    # Goes on with the sender's own question.
    DETAIL = 2
    FAQ_ANSWER = 3
    OTHER_ANSWER = 4
    # What an asker says on being answered.
    RECEIPT = 5
    CHATTER = 6


class ReadingNetwork(nn.Module):
    def __init__(self, base: BaseModel, dropout: float = 0.0) -> None:
        super().__init__()
        self.encoder = MiniLM(base, DEPTH, dropout)
        # Zeros, because a tuning is stored as its difference from this.
        self.head = nn.Parameter(torch.zeros(len(Role) + 2 * VECTOR_SIZE, 2 * WIDTH))

    @staticmethod
    def pooled(states: Tensor) -> Tensor:
        return torch.cat([states[0], states.mean(dim=0)])

    def outputs(self, texts: Sequence[Tokens]) -> NDArray[np.float32]:
        """For each text, its role logits and then its two vectors."""
        head = self.head.detach().numpy()
        rows = np.empty((len(texts), len(head)), np.float32)
        # One text at a time and without BLAS, whose rounding depends on the batch and on the threads.
        for row, states in zip(rows, self.encoder.infer(texts), strict=True):
            np.einsum("ij,j->i", head, self.pooled(states).numpy(), out=row)
        return rows
