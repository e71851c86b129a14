"""Stores a tuned transformer: as its difference from the base, or, once it is pruned, whole."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from core.models.graph import write_graph
from core.models.layers import SCALE, base_layers
from core.training.transformer import MiniLM


def save_weight_delta(tuned: MiniLM, heads: Mapping[str, Tensor], path: Path) -> None:
    """`heads` are the model's own further arrays, which are kept as they are."""
    before = dict(base_layers(tuned.base, len(tuned.layers)))
    tensors = {name: value.detach().contiguous() for name, value in heads.items()}
    for name, value in tuned.state_dict().items():
        delta = value - torch.from_numpy(before[name])
        if not delta.any():
            continue
        if delta.dim() == 2:
            tensors[name + SCALE] = delta.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / 127
            delta = (delta / tensors[name + SCALE]).round().to(torch.int8)
        tensors[name] = delta.contiguous()
    save_file(tensors, path)


def save_graph(pruned: MiniLM, path: Path) -> None:
    arrays = {"positions": pruned.positions, **pruned.state_dict()}
    write_graph(((name, value.numpy()) for name, value in arrays.items()), pruned.base.layer_norm_epsilon, path)
