"""The last, small layers of a model, which numpy runs."""

from pathlib import Path

import numpy as np

from core.errors import UserError
from core.models.layers import Array, weight_delta


def own_array(file: Path, name: str) -> Array:
    """One that the base model lacks, so that its delta is all of it."""
    if (array := weight_delta(file, name)) is None:
        raise UserError(
            f"{file} is from another release. Make it again with `groupfaq train`, or unset models.weights."
        )
    return array


def linear(rows: Array, weight: Array, bias: Array) -> Array:
    # Without BLAS, whose rounding depends on its threads.
    return np.asarray(np.einsum("...i,oi->...o", rows, weight) + bias)


def sigmoid(logits: Array) -> Array:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())
