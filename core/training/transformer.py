"""The MiniLM transformer as it is trained. Texts are packed end to end, so no work goes into padding."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.base import BaseModel
from core.models.layers import HEAD_WIDTH, WIDTH, base_array, base_layers
from core.models.tokens import Tokens

# How many texts, and their length, for each stretch of equally long ones.
Runs = Sequence[tuple[int, int]]


@functools.cache
def _word_table(base: BaseModel) -> Tensor:
    return torch.from_numpy(base_array(base, "word_embeddings.weight"))


class _Layer(nn.Module):
    def __init__(self, epsilon: float, dropout: float) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, epsilon)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.narrow_norm = nn.LayerNorm(WIDTH, epsilon)
        self.dropout = nn.Dropout(dropout)

    def attended(self, states: Tensor, runs: Runs) -> Tensor:
        attended = []
        for run, (texts, length) in zip(self.attend(states).split([n * size for n, size in runs]), runs, strict=True):
            query, key, value = run.view(texts, length, 3, -1, HEAD_WIDTH).permute(2, 0, 3, 1, 4)
            heads = functional.scaled_dot_product_attention(query, key, value)
            attended.append(heads.transpose(1, 2).reshape(texts * length, -1))
        return torch.cat(attended)

    def forward(self, states: Tensor, runs: Runs) -> Tensor:
        states = self.mix_norm(states + self.dropout(self.mix(self.attended(states, runs))))
        result: Tensor = self.narrow_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))
        return result


class MiniLM(nn.Module):
    """The first `depth` layers of a base model. The embeddings and the lowest `frozen` layers stay as they are."""

    def __init__(self, base: BaseModel, depth: int, frozen: int = 0, dropout: float = 0.0) -> None:
        super().__init__()
        arrays = {name: torch.from_numpy(array) for name, array in base_layers(base, depth)}
        self.base, self.positions = base, arrays.pop("positions")
        self.norm = nn.LayerNorm(WIDTH, base.layer_norm_epsilon)
        self.layers: Any = nn.ModuleList(_Layer(base.layer_norm_epsilon, dropout * (n >= frozen)) for n in range(depth))
        self.load_state_dict(arrays)
        for part in (self.norm, *self.layers[:frozen]):
            part.requires_grad_(False)

    def forward(self, texts: Sequence[Tokens]) -> list[Tensor]:
        """Each text's token states, [length, WIDTH]."""
        order = sorted(range(len(texts)), key=lambda n: len(texts[n]))
        states, runs = self.embedded([texts[n] for n in order])
        for layer in self.layers:
            states = layer(states, runs)
        by_text = dict(zip(order, torch.split(states, [len(texts[n]) for n in order]), strict=True))
        return [by_text[n] for n in range(len(texts))]

    def embedded(self, texts: Sequence[Tokens]) -> tuple[Tensor, Runs]:
        """What the first layer takes."""
        words = _word_table(self.base)[[token for text in texts for token in text]]
        states = self.norm(words + self.positions[[place for text in texts for place in range(len(text))]])
        return states, [(len(list(run)), length) for length, run in itertools.groupby(map(len, texts))]

    def means(self, texts: Sequence[Tokens]) -> Tensor:
        return torch.stack([states.mean(dim=0) for states in self(texts)])
