"""The MiniLM transformer. Texts are packed end to end, so no work goes into padding."""

import itertools
from collections.abc import Iterator, Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from core.models.base import WEIGHTS_FILE, BaseModel
from core.models.int8 import Int8Linear
from core.models.tokens import Tokens
from core.models.words import WordTable

WIDTH = 384
DEPTH = 12
_HEADS = 12
# Small enough for a batch's activations to stay in the CPU's cache.
_TOKENS_PER_BATCH = 512

Weights = dict[str, Tensor]


def base_weights(base: BaseModel) -> Weights:
    """Memory-mapped: what is not used takes up no memory."""
    return {name.removeprefix("roberta."): value for name, value in load_file(base.fetch(WEIGHTS_FILE)).items()}


def linear_from(weights: Weights, *names: str) -> nn.Linear:
    """The named linear layers, side by side as one."""
    weight, bias = (torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
    linear = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    linear.weight, linear.bias = nn.Parameter(weight), nn.Parameter(bias)
    return linear


def _norm_from(weights: Weights, name: str, epsilon: float) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, eps=epsilon)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm


class _Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, epsilon: float, dropout: float) -> None:
        super().__init__()
        self.attend = linear_from(weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        self.mix = linear_from(weights, f"{name}.attention.output.dense")
        self.mix_norm = _norm_from(weights, f"{name}.attention.output.LayerNorm", epsilon)
        self.widen = linear_from(weights, f"{name}.intermediate.dense")
        self.narrow = linear_from(weights, f"{name}.output.dense")
        self.narrow_norm = _norm_from(weights, f"{name}.output.LayerNorm", epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, runs: Sequence[tuple[int, int]]) -> Tensor:
        """`runs` holds (texts, length) for each stretch of equally long texts."""
        attended = []
        for run, (texts, length) in zip(self.attend(states).split([n * size for n, size in runs]), runs, strict=True):
            query, key, value = run.view(texts, length, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
            heads = functional.scaled_dot_product_attention(query, key, value)
            attended.append(heads.transpose(1, 2).reshape(-1, WIDTH))
        states = self.mix_norm(states + self.dropout(self.mix(torch.cat(attended))))
        result: Tensor = self.narrow_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))
        return result


class MiniLM(nn.Module):
    """The first `depth` layers of a base model. Only the layers are parameters; the embeddings stay as they are."""

    def __init__(self, base: BaseModel, depth: int = DEPTH, dropout: float = 0.0) -> None:
        super().__init__()
        weights, epsilon = base_weights(base), base.layer_norm_epsilon
        self._words = WordTable(base.fetch(WEIGHTS_FILE))
        positions = weights["embeddings.position_embeddings.weight"][base.first_position :]
        self._positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        self.norm = _norm_from(weights, "embeddings.LayerNorm", epsilon)
        self.layers = nn.ModuleList(_Layer(weights, f"encoder.layer.{n}", epsilon, dropout) for n in range(depth))

    def forward(self, texts: Sequence[Tokens]) -> list[Tensor]:
        """Each text's token states, [length, WIDTH]. Fastest when equally long texts are neighbours."""
        lengths = [len(text) for text in texts]
        runs = [(len(list(run)), length) for length, run in itertools.groupby(lengths)]
        words = self._words.rows([token for text in texts for token in text])
        places = torch.tensor([place for length in lengths for place in range(length)])
        states = self.norm(words + self._positions[places])
        for layer in self.layers:
            states = layer(states, runs)
        return list(states.split(lengths))

    def to_int8(self) -> "MiniLM":
        """For serving: faster, and a text's states no longer depend on its batch."""
        for layer in self.layers:
            for name, child in list(layer.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(layer, name, Int8Linear(child))
        return self.eval()

    def infer(self, texts: Sequence[Tokens]) -> list[Tensor]:
        """`forward` for any number of texts in any order, without gradients."""
        states: dict[int, Tensor] = {}
        with torch.inference_mode():
            for batch in _length_sorted_batches(texts):
                states.update(zip(batch, self([texts[n] for n in batch]), strict=True))
        return [states[n] for n in range(len(texts))]


def _length_sorted_batches(texts: Sequence[Tokens]) -> Iterator[list[int]]:
    batch: list[int] = []
    tokens = 0
    for n in sorted(range(len(texts)), key=lambda n: len(texts[n])):
        if batch and tokens + len(texts[n]) > _TOKENS_PER_BATCH:
            yield batch
            batch, tokens = [], 0
        batch.append(n)
        tokens += len(texts[n])
    if batch:
        yield batch
