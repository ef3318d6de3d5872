"""A Llama-like chat model in 4 bits. One tensor is in memory at a time, so a laptop can convert a 3B model."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from tqdm import trange

from factlight_export.graphs.blocks import multiply_in_blocks
from factlight_export.graphs.weights import Weights
from factlight_export.graphs.writer import MICROSOFT, Graph, writing

# Blocks of 32 take a tenth longer and 0.4 GB more memory.
BLOCK = 64
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_TABLE = "embed_tokens.weight"
_NEEDED = ("num_key_value_heads", "rope_theta", "rms_norm_eps")


def is_llama_like(config: dict[str, Any]) -> bool:
    unusual = ("rope_scaling", "attention_bias", "mlp_bias", "use_sliding_window")
    if config.get("model_type") not in ("llama", "smollm3") or any(map(config.get, unusual)):
        return False
    return all(map(config.get, _NEEDED)) and not any(
        config[size] % BLOCK for size in ("hidden_size", "intermediate_size")
    )


def convert_decoder(source: Path, folder: Path, context: int, bits: int = 4) -> None:
    with writing(folder / "model.onnx") as graph:
        _Decoder(graph, Weights.in_folder(source), bits).write(context)
    for name in _TOKENIZER_FILES:
        if (source / name).is_file():
            shutil.copyfile(source / name, folder / name)


class _Decoder:
    def __init__(self, graph: Graph, weights: Weights, bits: int) -> None:
        self._graph, self._node = graph, graph.node
        self._weights, self._config = weights, weights.config
        self._bits = bits
        self._head_size = (
            self._config.get("head_dim") or self._config["hidden_size"] // self._config["num_attention_heads"]
        )
        self._presents: dict[str, str] = {}

    def write(self, context: int) -> None:
        ids, mask = (self._graph.input(name, TensorProto.INT64, [1, name]) for name in ("input_ids", "attention_mask"))
        states = self._node("Gather", self._weights.as_stored(_TABLE).astype(np.float16), ids)
        states = self._node("Cast", states, to=TensorProto.FLOAT)
        positions = self._positions(mask, context)
        for number in trange(self._config["num_hidden_layers"], desc="  converting to 4-bit ONNX", mininterval=10):
            states = self._layer(number, states, positions)
        # Only the last token's logits are ever read.
        last = self._normalise(self._node("Gather", states, [-1], axis=1), "norm")
        head = "lm_head.weight" if "lm_head.weight" in self._weights else _TABLE
        self._graph.output("logits", self._multiply(last, head, bits=8))
        for name, value in self._presents.items():
            self._graph.name_output(name, value, self._cache_shape("present"))

    def _cache_shape(self, length: str) -> list[int | str]:
        return [1, self._config["num_key_value_heads"], length, self._head_size]

    def _positions(self, mask: str, context: int) -> list[str]:
        """The last place, the length, and the rotary embedding's cosines and sines."""
        length = self._node("Cast", self._node("Shape", mask, start=1), to=TensorProto.INT32)
        rates = float(self._config["rope_theta"]) ** -(np.arange(0, self._head_size, 2) / self._head_size)
        angles = np.arange(context)[:, None] * rates
        waves = [self._graph.store(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]
        return [self._node("Sub", length, np.ones(1, np.int32)), length, *waves]

    def _layer(self, number: int, states: str, positions: list[str]) -> str:
        name, config = f"layers.{number}", self._config
        # SmolLM3 leaves the rotary embedding out of every fourth layer, and marks those with 0.
        rotates = config["no_rope_layers"][number] if config.get("no_rope_layers") else 1
        normal = self._normalise(states, f"{name}.input_layernorm")
        packed = self._multiply(normal, *(f"{name}.self_attn.{part}_proj.weight" for part in "qkv"))
        past = [
            self._graph.input(
                f"past_key_values.{number}.{part}", TensorProto.FLOAT, self._cache_shape("past_key_values")
            )
            for part in ("key", "value")
        ]
        attended, keys, values = self._graph.nodes(
            3,
            "GroupQueryAttention",
            *(packed, "", "", *past, *positions[: 4 if rotates else 2]),
            domain=MICROSOFT,
            num_heads=config["num_attention_heads"],
            kv_num_heads=config["num_key_value_heads"],
            do_rotary=rotates,
        )
        self._presents |= {f"present.{number}.key": keys, f"present.{number}.value": values}
        states = self._node("Add", states, self._multiply(attended, f"{name}.self_attn.o_proj.weight"))
        normal = self._normalise(states, f"{name}.post_attention_layernorm")
        gate, up = (self._multiply(normal, f"{name}.mlp.{part}_proj.weight") for part in ("gate", "up"))
        gated = self._node("Mul", self._node("Mul", gate, self._node("Sigmoid", gate)), up)
        return self._node("Add", states, self._multiply(gated, f"{name}.mlp.down_proj.weight"))

    def _normalise(self, states: str, name: str) -> str:
        scale, epsilon = self._weights[f"{name}.weight"], self._config["rms_norm_eps"]
        return self._node("SimplifiedLayerNormalization", states, scale, axis=-1, epsilon=epsilon)

    def _multiply(self, states: str, *names: str, bits: int | None = None) -> str:
        return multiply_in_blocks(self._graph, states, map(self._weights.as_stored, names), bits or self._bits, BLOCK)
