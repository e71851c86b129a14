"""Runs the models on ONNX Runtime. Each call takes one thread; further cores take further groups or messages."""

import hashlib
from pathlib import Path

import onnxruntime
from filelock import FileLock
from huggingface_hub.constants import HF_ASSETS_CACHE

from core.errors import UserError
from core.models.base import BaseModel
from core.models.layers import Array, tuned_layers
from core.models.tokens import Tokens
from core.models.words import word_table

# Raised whenever graph.py would write something else.
_GRAPH_VERSION = 2
# The fused operator is not vectorized, and makes a transformer 15% slower than its two parts do.
_SLOWER_FUSED = ["SkipLayerNormFusion"]


class Graph:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Inputs differ in length, and a memory plan for each length would be kept for good.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(
                file, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
            )
        except Exception:  # its errors share no other base
            raise UserError(f"{file} is cut short or damaged. Delete it, and install or train it again.") from None

    def __call__(self, **inputs: Array) -> Array:
        output: Array = self._session.run(None, inputs)[0]
        return output


class Encoder:
    """A transformer over a base model's word vectors."""

    def __init__(self, base: BaseModel, graph_file: Path) -> None:
        self._words, self._graph = word_table(base), Graph(graph_file)

    def states(self, tokens: Tokens) -> Array:
        """One row a token."""
        states: Array = self._graph(words=self._words.rows(tokens)[None])[0]
        return states


def tuned_version(base: BaseModel, delta_file: Path) -> str:
    with delta_file.open("rb") as file:
        return f"{base.revision[:8]}-{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}-{_GRAPH_VERSION}"


def tuned_graph(base: BaseModel, depth: int, delta_file: Path) -> Path:
    """The first `depth` layers of a base model with our weight delta, converted at first use."""
    path = Path(HF_ASSETS_CACHE) / "groupfaq" / f"{delta_file.stem}-{tuned_version(base, delta_file)}.onnx"
    if path.is_file():
        return path
    from core.models.graph import write_graph  # brings in onnx, which only the first use needs

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.is_file():
                unfinished = path.with_suffix(".partial")
                write_graph(tuned_layers(base, depth, delta_file), base.layer_norm_epsilon, unfinished)
                unfinished.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write to {path.parent}: {error.strerror}. Set HF_HOME to a writable folder.") from None
    return path
