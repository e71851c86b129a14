"""A fine-tuned model stored as its int8 difference from the base: a quarter of the size."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn

_SCALE = ".scale"


def save_tuning(tuned: nn.Module, untuned: nn.Module, path: Path) -> None:
    """`untuned` is the same module as it is built before `apply_tuning`, so it may hold no random values."""
    before = untuned.state_dict()
    tensors = {}
    for name, value in tuned.state_dict().items():
        difference = value - before[name]
        if not difference.any():
            continue
        if difference.dim() == 2:
            scale = difference.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / 127
            tensors[name + _SCALE] = scale
            difference = (difference / scale).round().to(torch.int8)
        tensors[name] = difference.contiguous()
    save_file(tensors, path)


def apply_tuning(module: nn.Module, path: Path) -> None:
    tensors = load_file(path)
    state = module.state_dict()
    for name, difference in tensors.items():
        if not name.endswith(_SCALE):
            state[name].add_(difference * tensors.get(name + _SCALE, 1.0))
