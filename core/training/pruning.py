"""Cuts a transformer down to the attention heads and feed-forward units that explain most of each layer's output."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.layers import HEAD_WIDTH, WIDTH
from core.models.tokens import Tokens
from core.training.transformer import MiniLM

_RIDGE = 1e-4


@torch.no_grad()
def pruned(full: MiniLM, sample: Sequence[Tokens], heads: int, units: int) -> MiniLM:
    """What is kept is refitted on the `sample`, so that each layer also makes up for the errors of those before it."""
    small = copy.deepcopy(full.eval())
    wanted, runs = full.embedded(sorted(sample, key=len))
    states = wanted
    for layer, cut in zip(full.layers, small.layers, strict=True):
        attended = layer.attended(wanted, runs)
        kept = _most_telling(attended, layer.mix.weight, heads, HEAD_WIDTH)
        cut.attend = _outputs(layer.attend, [part * WIDTH + column for part in range(3) for column in kept])
        wanted, attended = wanted + layer.mix(attended), cut.attended(states, runs)
        cut.mix = _fitted(attended, wanted - states)
        wanted, states = layer.mix_norm(wanted), cut.mix_norm(states + cut.mix(attended))

        widened = functional.gelu(layer.widen(wanted))
        cut.widen = _outputs(layer.widen, _most_telling(widened, layer.narrow.weight, units, 1))
        wanted, widened = wanted + layer.narrow(widened), functional.gelu(cut.widen(states))
        cut.narrow = _fitted(widened, wanted - states)
        wanted, states = layer.narrow_norm(wanted), cut.narrow_norm(states + cut.narrow(widened))
    return small


def _most_telling(inputs: Tensor, weight: Tensor, count: int, size: int) -> list[int]:
    """Greedily, `count` blocks of `size` columns: each explains the most of what the chosen ones leave unexplained."""
    covariance = _with_ridge(inputs.T.cov().double())
    unexplained = covariance @ weight.T.double()
    blocks, chosen = torch.arange(len(covariance)).view(-1, size), list[int]()
    for _ in range(count):
        own = covariance[blocks[:, :, None], blocks[:, None]] + 1e-9 * torch.eye(size)
        gains = (unexplained[blocks] * torch.linalg.solve(own, unexplained[blocks])).sum(dim=(1, 2))
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        slopes = torch.linalg.solve(own[best], covariance[blocks[best]]).T
        unexplained = unexplained - slopes @ unexplained[blocks[best]]
        covariance = covariance - slopes @ covariance[blocks[best]]
    columns: list[int] = blocks[sorted(chosen)].flatten().tolist()
    return columns


def _outputs(full: nn.Linear, kept: list[int]) -> nn.Linear:
    return _linear(full.weight[kept], full.bias[kept])


def _fitted(inputs: Tensor, wanted: Tensor) -> nn.Linear:
    """By least squares."""
    inputs = functional.pad(inputs, (0, 1), value=1)
    solution = torch.linalg.solve(_with_ridge((inputs.T @ inputs).double()), (inputs.T @ wanted).double())
    return _linear(solution[:-1].T, solution[-1])


def _with_ridge(square: Tensor) -> Tensor:
    return square + _RIDGE * square.diag().mean() * torch.eye(len(square))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], len(weight))
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
