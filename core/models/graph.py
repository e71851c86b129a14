"""A tuned transformer as an ONNX graph in int8, from word vectors to token states. Built once, without torch."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from core.models.layers import HEAD_WIDTH, WIDTH, Array

# 7 bits: without VNNI, x86 adds two products in 16 bits, which 8-bit weights would overflow.
_WEIGHT_RANGE = 63
_RUNTIME_OPERATORS = "com.microsoft"


def write_graph(layers: Iterable[tuple[str, Array]], epsilon: float, path: Path) -> None:
    """It takes one text at a time: activations are scaled by the whole input, so batch-mates would change a score."""
    graph = helper.make_graph([], "MiniLM", [_states("words")], [_states("states")])

    def node(operator: str, *inputs: str, output: str = "", fused: bool = True, **attributes: Any) -> str:
        output, domain = output or f"node{len(graph.node)}", _RUNTIME_OPERATORS if fused else ""
        graph.node.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def linear(rows: str, name: str) -> str:
        return node("DynamicQuantizeMatMul", rows, f"{name}.weight", f"{name}.weight.scale", "", f"{name}.bias")

    def norm(rows: str, skipped: str, name: str, output: str = "") -> str:
        inputs = (node("Add", rows, skipped, fused=False), f"{name}.weight", f"{name}.bias")
        return node("LayerNormalization", *inputs, output=output, fused=False, epsilon=epsilon)

    def constant(name: str, array: Any) -> str:
        graph.initializer.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    heads = []
    for name, tuned in layers:
        if name.endswith("attend.bias"):
            heads.append(len(tuned) // 3 // HEAD_WIDTH)
        if name.startswith("layers") and tuned.ndim == 2:
            scales = np.abs(tuned).max(axis=1) / _WEIGHT_RANGE
            constant(f"{name}.scale", scales)
            constant(name, (tuned.T / scales).round().astype(np.int8))
        else:
            constant(name, tuned)

    length = node("Shape", "words", fused=False, start=1, end=2)
    states = norm(
        "words", node("Slice", "positions", constant("zero", np.zeros(1, np.int64)), length, fused=False), "norm"
    )
    for layer, head_count in enumerate(heads):
        name, parts = f"layers.{layer}", [f"{part}{layer}" for part in ("query", "key", "value")]
        graph.node.append(helper.make_node("Split", [linear(states, f"{name}.attend")], parts, axis=2))
        attended = node("MultiHeadAttention", *parts, num_heads=head_count)
        states = norm(linear(attended, f"{name}.mix"), states, f"{name}.mix_norm")
        narrowed = linear(node("Gelu", linear(states, f"{name}.widen")), f"{name}.narrow")
        states = norm(narrowed, states, f"{name}.narrow_norm", "states" if layer == len(heads) - 1 else "")
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
    onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=8), path)


def _states(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", WIDTH])
