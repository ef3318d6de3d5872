"""The parts that transformers share, in each precision. States are [batch, token, channel]."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto

from factlight_export.graphs.blocks import multiply_in_blocks
from factlight_export.graphs.int8 import multiply_in_int8
from factlight_export.graphs.weights import Weights
from factlight_export.graphs.writer import MICROSOFT, Graph
from factlight_server.models.session import Floats

INT8, INT8_BLOCKS, FP32, FP16 = "int8", "int8-blocks", "fp32", "fp16"
# By a linear layer's name: the mean and the standard deviation of each of its inputs, in use.
Spreads = Mapping[str, Floats]

_LARGE_TABLE = 10_000_000
_BLOCK = 32


class Layers:
    def __init__(self, graph: Graph, weights: Weights, precision: str, spreads: Spreads | None = None) -> None:
        self.graph, self.weights, self.node = graph, weights, graph.node
        self._precision, self._spreads = precision, spreads or {}
        self._numbers: Any = np.float16 if precision == FP16 else np.float32
        self._kind = TensorProto.FLOAT16 if precision == FP16 else TensorProto.FLOAT

    def floats(self, values: Any) -> Any:
        return np.asarray(values, self._numbers)

    def as_floats(self, value: str) -> str:
        return self.node("Cast", value, to=self._kind)

    def look_up(self, name: str, ids: str) -> str:
        """A vocabulary's vectors can be half of a model, so they are stored as fp16."""
        table = self.weights.as_stored(f"{name}.weight")
        stored = table.astype(np.float16 if table.size >= _LARGE_TABLE else self._numbers, copy=False)
        return self.as_floats(self.node("Gather", stored, ids))

    def first(self, states: str) -> str:
        return self.node("Slice", states, [0], [1], [1])

    def normalise(self, states: str, name: str, epsilon: float) -> str:
        scale, shift = (self.floats(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.node("LayerNormalization", states, scale, shift, epsilon=epsilon)

    def linear(self, states: str, name: str) -> str:
        return self.linears(states, name)[0]

    def linears(self, states: str, *names: str, after_gelu: bool = False) -> list[str]:
        """Several layers that read the same states, which are then rounded only once."""
        matrices = [self.weights[f"{name}.weight"] for name in names]
        if self._precision == INT8 and names[0] in self._spreads:
            parts = multiply_in_int8(self.graph, states, matrices, self._spreads[names[0]], after_gelu=after_gelu)
            return [self._with_bias(product, name, extra) for (product, extra), name in zip(parts, names, strict=True)]
        if self._precision == INT8_BLOCKS:
            products = [multiply_in_blocks(self.graph, states, [matrix], 8, _BLOCK) for matrix in matrices]
        else:
            products = [self.node("MatMul", states, self.floats(matrix.T)) for matrix in matrices]
        return [self._with_bias(product, name) for product, name in zip(products, names, strict=True)]

    def feed_forward(self, states: str, up: str, down: str, approximate: str = "none") -> str:
        widened = self.node("Gelu", self.linear(states, up), approximate=approximate)
        return self.linears(widened, down, after_gelu=True)[0]

    def self_attention(self, states: str, name: str, heads: int) -> str:
        """As SigLIP and Whisper name its parts."""
        queries, keys, values = self.linears(states, *(f"{name}.{part}_proj" for part in "qkv"))
        return self.linear(self.attend(queries, keys, values, heads), f"{name}.out_proj")

    def exact_linear(self, states: str, name: str) -> str:
        """For one that reads a single token, where rounding would cost more than it saves."""
        return self._with_bias(self.node("MatMul", states, self.floats(self.weights[f"{name}.weight"].T)), name)

    def attend(self, queries: str, keys: str, values: str, heads: int, padding: str = "") -> str:
        """`padding` is 0 for each key that is to be left out."""
        return self.node("MultiHeadAttention", queries, keys, values, "", padding, num_heads=heads, domain=MICROSOFT)

    def _with_bias(self, product: str, name: str, extra: Floats | float = 0) -> str:
        if f"{name}.bias" in self.weights:
            extra = extra + self.weights[f"{name}.bias"]
        return self.node("Add", product, self.floats(extra)) if np.any(extra) else product
