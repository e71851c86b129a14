"""Runs the models on ONNX Runtime. Each call takes one thread; further cores take further groups or messages."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from threading import Condition
from typing import ParamSpec, TypeVar

import onnxruntime
from cachetools import LRUCache, cached
from filelock import FileLock
from huggingface_hub.constants import HF_ASSETS_CACHE

from core.errors import UserError
from core.models.base import BaseModel
from core.models.layers import Array
from core.models.tokens import Tokens
from core.models.words import word_table

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Raised whenever graph.py would write something else.
_GRAPH_VERSION = 1


class Graph:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Inputs differ in length, and a memory plan for each length would be kept for good.
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        except Exception:  # its errors share no other base
            raise UserError(f"{file} is cut short or damaged. Delete it, and install or train it again.") from None

    def __call__(self, **inputs: Array) -> Array:
        output: Array = self._session.run(None, inputs)[0]
        return output


class Encoder:
    """The first `depth` layers of a base model, with our weight delta."""

    def __init__(self, base: BaseModel, depth: int, delta_file: Path) -> None:
        self._words = word_table(base)
        with delta_file.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        self.version = f"{base.revision[:8]}-{digest[:16]}-{_GRAPH_VERSION}"
        self._graph = Graph(_converted(base, depth, delta_file, f"{delta_file.stem}-{self.version}.onnx"))

    def states(self, tokens: Tokens) -> Array:
        """One row a token."""
        states: Array = self._graph(words=self._words.rows(tokens)[None])[0]
        return states


def _converted(base: BaseModel, depth: int, delta_file: Path, name: str) -> Path:
    path = Path(HF_ASSETS_CACHE) / "groupfaq" / name
    if path.is_file():
        return path
    from core.models.graph import write_graph  # brings in onnx, which only the first use needs

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.is_file():
                write_graph(base, depth, delta_file, unfinished := path.with_suffix(".partial"))
                unfinished.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write to {path.parent}: {error.strerror}. Set HF_HOME to a writable folder.") from None
    return path


def remembered(function: Callable[Arguments, Result], results: int) -> Callable[Arguments, Result]:
    """Keeps the latest results. A thread that asks for one that another is working out waits for it."""
    return cached(LRUCache(results), condition=Condition())(function)
