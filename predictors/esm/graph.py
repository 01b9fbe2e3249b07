"""Builds ESM-2's ONNX graph straight from its safetensors weights, so that PyTorch is not needed."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

MAX_TOKENS = 1024
# ESM-2 was trained with 12% of its tokens zeroed, and makes up for their absence by this factor.
TOKEN_DROPOUT_SCALE = 0.88
# Weights take 7 bits: with 8, x86 CPUs without VNNI overflow their 16-bit sums and give other answers.
WEIGHT_RANGE = 63
MICROSOFT = "com.microsoft"


class _Builder:
    def __init__(self, weights: Mapping[str, NDArray[Any]], quantised: bool) -> None:
        self.weights, self.quantised = weights, quantised
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, scale, bias, epsilon=1e-5)

    def linear(self, x: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.weight"].T, self.constant(self.weights[f"{name}.bias"])
        if not self.quantised:
            return self.node("Add", self.node("MatMul", x, self.constant(weight)), bias)
        scale = (np.abs(weight).max(axis=0) / WEIGHT_RANGE).astype(np.float32)
        quantised = np.rint(weight / scale).astype(np.int8)
        inputs = (x, self.constant(quantised), self.constant(scale), "", bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=MICROSOFT)


def build_graph(
    weights: Mapping[str, NDArray[Any]], heads: int, layers: Sequence[int], quantised: bool = True
) -> ModelProto:
    """A graph from `tokens` (1 x length) to the states after each of `layers`, counted from 1."""
    graph = _Builder(weights, quantised)
    angles = np.outer(
        np.arange(MAX_TOKENS), weights["esm.encoder.layer.0.attention.self.rotary_embeddings.inv_freq"]
    ).astype(np.float32)
    rotation = [graph.constant(a) for a in (np.zeros(1, np.int64), np.cos(angles), np.sin(angles))]
    table = weights["esm.embeddings.word_embeddings.weight"] * np.float32(TOKEN_DROPOUT_SCALE)
    x = graph.node("Gather", graph.constant(table), "tokens")
    for layer in range(max(layers)):
        name = f"esm.encoder.layer.{layer}"
        normed = graph.norm(x, f"{name}.attention.LayerNorm")
        query, key, value = (
            graph.linear(normed, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        query, key = (graph.node("RotaryEmbedding", y, *rotation, domain=MICROSOFT) for y in (query, key))
        attended = graph.node("MultiHeadAttention", query, key, value, num_heads=heads, domain=MICROSOFT)
        x = graph.node("Add", x, graph.linear(attended, f"{name}.attention.output.dense"))
        wide = graph.linear(graph.norm(x, f"{name}.LayerNorm"), f"{name}.intermediate.dense")
        wide = graph.node("Gelu", wide, domain=MICROSOFT)
        x = graph.node("Add", x, graph.linear(wide, f"{name}.output.dense"))
        if layer + 1 in layers:
            normed = graph.norm(x, "esm.encoder.emb_layer_norm_after")
            graph.node("Identity", normed, output=f"layer{layer + 1}")
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "esm2",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "length"])],
            [helper.make_tensor_value_info(f"layer{n}", TensorProto.FLOAT, None) for n in layers],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)],
        ir_version=9,
    )
