"""A base model's layers as named arrays, which training and serving both start from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from core.errors import UserError
from core.models.base import WEIGHTS_FILE, BaseModel

Array = NDArray[np.float32]

WIDTH = 384
HEAD_WIDTH = 32
# The suffix under which a weight delta keeps the scales of an int8 matrix.
SCALE = ".scale"

_PARTS = {
    "attend": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrow_norm": ["output.LayerNorm"],
}


@contextmanager
def opened(file: Path) -> Iterator[Any]:
    """A safetensors file. What is read from it counts as memory in use until it is closed."""
    try:
        with safe_open(file, "numpy") as tensors:
            yield tensors
    except SafetensorError:
        raise UserError(f"{file} is cut short or damaged. Delete it, and download or train it again.") from None


def stored_name(tensors: Any, name: str) -> str:
    """One of the two files puts its model's name before each."""
    names: list[str] = tensors.keys()
    if found := next((stored for stored in names if stored.endswith(name)), None):
        return found
    raise UserError(f"A model's {WEIGHTS_FILE} has no {name}. groupfaq needs the original file of each base model.")


def base_array(base: BaseModel, name: str) -> Array:
    with opened(base.fetch(WEIGHTS_FILE)) as tensors:
        return np.asarray(tensors.get_tensor(stored_name(tensors, name)), np.float32)


def base_layers(base: BaseModel, depth: int) -> Iterator[tuple[str, Array]]:
    positions = base_array(base, "position_embeddings.weight")[base.first_position :]
    yield "positions", positions + base_array(base, "token_type_embeddings.weight")[0]
    for kind in ("weight", "bias"):
        yield f"norm.{kind}", base_array(base, f"embeddings.LayerNorm.{kind}")
        for layer in range(depth):
            for name, parts in _PARTS.items():
                arrays = [base_array(base, f"encoder.layer.{layer}.{part}.{kind}") for part in parts]
                yield f"layers.{layer}.{name}.{kind}", np.concatenate(arrays)


def tuned_layers(base: BaseModel, depth: int, delta_file: Path) -> Iterator[tuple[str, Array]]:
    for name, array in base_layers(base, depth):
        delta = weight_delta(delta_file, name)
        yield name, array if delta is None else array + delta


def weight_delta(file: Path, name: str) -> Array | None:
    """What tuning added to the named array. A matrix is stored in int8, at a quarter of the size."""
    with opened(file) as tensors:
        names = tensors.keys()
        if name not in names:
            return None
        scale = tensors.get_tensor(name + SCALE) if name + SCALE in names else 1
        return np.asarray(tensors.get_tensor(name) * scale, np.float32)
