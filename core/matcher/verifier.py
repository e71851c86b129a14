"""The cross-encoder that reads two questions together and scores whether they are the same one."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from core.models.base import BaseModel
from core.models.network import MiniLM, base_weights, linear_from
from core.models.tokens import Tokens, vocabulary
from core.models.tuning import apply_tuning
from core.models.weights import trained

TUNING_FILE = "verifier.safetensors"
TOKENS_PER_SIDE = 48


class PairNetwork(nn.Module):
    def __init__(self, base: BaseModel, dropout: float = 0.0) -> None:
        super().__init__()
        weights = base_weights(base)
        self.body = MiniLM(base, dropout=dropout)
        self.head = nn.Sequential(
            linear_from(weights, "classifier.dense"), nn.Tanh(), linear_from(weights, "classifier.out_proj")
        )

    def forward(self, pairs: Sequence[Tokens]) -> Tensor:
        logits: Tensor = self.head(torch.stack([states[0] for states in self.body(pairs)]))
        return logits[:, 0]


class Verifier:
    def __init__(self, base: BaseModel, weights: Path) -> None:
        self._vocabulary = vocabulary(base)
        self._network = PairNetwork(base)
        apply_tuning(self._network, trained(weights, TUNING_FILE))
        self._network.body.to_int8()

    def logit(self, first: str, second: str) -> float:
        """For two plain wordings."""
        (states,) = self._network.body.infer([self._vocabulary.pair(first, second, TOKENS_PER_SIDE)])
        with torch.inference_mode():
            return float(self._network.head(states[0].clone()))
