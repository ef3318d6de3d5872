"""A Llama-like chat model to 4-bit ONNX. One tensor is in memory at a time, so a laptop can convert a 3B model."""

import shutil
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from safetensors import safe_open
from tqdm import trange
from transformers import AutoConfig

_DATA = "model.onnx.data"
_MICROSOFT = "com.microsoft"
# Blocks of 32 take a tenth longer and 0.4 GB more memory.
_BLOCK = 64
_ROWS_AT_ONCE = 4096
# onnxruntime maps a tensor from the file, and does not copy it, only if it starts on a page.
_ALIGNMENT = 2**16
# Multiplies in int8, which is several times as fast as in floats.
_ACCURACY_LEVEL = 4
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja")


def is_llama_like(config: dict[str, Any]) -> bool:
    unusual = ("rope_scaling", "attention_bias", "mlp_bias", "use_sliding_window")
    if config.get("model_type") not in ("llama", "smollm3") or any(map(config.get, unusual)):
        return False
    return not any(config[size] % _BLOCK for size in ("hidden_size", "intermediate_size"))


def convert_decoder(source: Path, folder: Path, context: int, bits: int = 4) -> None:
    config = AutoConfig.from_pretrained(source).to_dict()
    with (folder / _DATA).open("wb") as data:
        graph = _Graph(source, config, data, bits).build(context)
    versions = [helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)]
    onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=10), folder / "model.onnx")
    for name in _TOKENIZER_FILES:
        if (source / name).is_file():
            shutil.copyfile(source / name, folder / name)


def quantise(weights: torch.Tensor, bits: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each block of a row gets one scale, signed so that its largest weight takes the one extra negative level."""
    blocks, middle = weights.float().unflatten(1, (-1, _BLOCK)), 2 ** (bits - 1)
    scales = blocks.gather(2, blocks.abs().argmax(2, keepdim=True)) / -middle
    levels = (blocks / scales).nan_to_num_().round_().clamp_(-middle, middle - 1)
    # With the levels chosen, least squares gives a better scale.
    scales = ((blocks * levels).sum(2) / levels.square().sum(2)).nan_to_num_()
    stored = (levels + middle).to(torch.uint8)
    return stored[..., 0::2] | stored[..., 1::2] << 4 if bits == 4 else stored, scales


class _Graph:
    def __init__(self, source: Path, config: dict[str, Any], data: BinaryIO, bits: int) -> None:
        self._config = config
        self._data = data
        self._bits = bits
        self._files = {
            name: file for file in source.glob("*.safetensors") for name in safe_open(file, "pt").offset_keys()
        }
        self._head_size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
        self._nodes: list[Any] = []
        self._weights: list[Any] = []

    def build(self, context: int) -> Any:
        table = "model.embed_tokens.weight"
        states = self._node("Gather", self._store(self._read(table).half()), "input_ids")
        states = self._node("Cast", states, to=TensorProto.FLOAT)
        positions = self._positions(context)
        layers = self._config["num_hidden_layers"]
        for number in trange(layers, desc="  converting to 4-bit ONNX", mininterval=10):
            states = self._layer(number, states, positions)
        # Only the last token's logits are ever read.
        last = self._node("Gather", states, self._constant([-1], np.int64), axis=1)
        head = "lm_head.weight" if "lm_head.weight" in self._files else table
        logits = self._multiply(self._normalise(last, "model.norm"), head, bits=8)
        self._nodes.append(helper.make_node("Identity", [logits], ["logits"]))

        def caches(name: str) -> list[Any]:
            shape = [1, self._config["num_key_value_heads"], name, self._head_size]
            parts = [f"{name}.{number}.{part}" for number in range(layers) for part in ("key", "value")]
            return [helper.make_tensor_value_info(part, TensorProto.FLOAT, shape) for part in parts]

        inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, [1, n]) for n in ("input_ids", "attention_mask")]
        outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None), *caches("present")]
        return helper.make_graph(self._nodes, "decoder", inputs + caches("past_key_values"), outputs, self._weights)

    def _positions(self, context: int) -> list[str]:
        """The last place, the length, and the rotary embedding's cosines and sines."""
        length = self._node("Cast", self._node("Shape", "attention_mask", start=1), to=TensorProto.INT32)
        rates = self._config["rope_theta"] ** -(torch.arange(0, self._head_size, 2).double() / self._head_size)
        angles = torch.arange(context)[:, None] * rates
        last = self._node("Sub", length, self._constant([1], np.int32))
        return [last, length, self._store(angles.cos().float()), self._store(angles.sin().float())]

    def _layer(self, number: int, states: str, positions: list[str]) -> str:
        name, config = f"model.layers.{number}", self._config
        # SmolLM3 leaves the rotary embedding out of every fourth layer, and marks those with 0.
        rotates = config["no_rope_layers"][number] if config.get("no_rope_layers") else 1
        normal = self._normalise(states, f"{name}.input_layernorm")
        packed = self._multiply(normal, *(f"{name}.self_attn.{part}_proj.weight" for part in "qkv"))
        past, present = (
            [f"{kind}.{number}.{part}" for part in ("key", "value")] for kind in ("past_key_values", "present")
        )
        attention = helper.make_node(
            "GroupQueryAttention",
            [packed, "", "", *past, *positions[: 4 if rotates else 2]],
            [f"{name}.attended", *present],
            domain=_MICROSOFT,
            num_heads=config["num_attention_heads"],
            kv_num_heads=config["num_key_value_heads"],
            do_rotary=rotates,
        )
        self._nodes.append(attention)
        states = self._node("Add", states, self._multiply(f"{name}.attended", f"{name}.self_attn.o_proj.weight"))
        normal = self._normalise(states, f"{name}.post_attention_layernorm")
        gate, up = (self._multiply(normal, f"{name}.mlp.{part}_proj.weight") for part in ("gate", "up"))
        gated = self._node("Mul", self._node("Mul", gate, self._node("Sigmoid", gate)), up)
        return self._node("Add", states, self._multiply(gated, f"{name}.mlp.down_proj.weight"))

    def _normalise(self, states: str, name: str) -> str:
        scale = self._store(self._read(f"{name}.weight").float())
        return self._node("SimplifiedLayerNormalization", states, scale, axis=-1, epsilon=self._config["rms_norm_eps"])

    def _multiply(self, states: str, *names: str, bits: int | None = None) -> str:
        """By the named matrices, side by side."""
        bits = bits or self._bits
        parts = [quantise(rows, bits) for name in names for rows in self._read(name).split(_ROWS_AT_ONCE)]
        levels, scales = (torch.cat(part) for part in zip(*parts, strict=True))
        shape = {"N": scales.shape[0], "K": scales.shape[1] * _BLOCK, "bits": bits, "block_size": _BLOCK}
        stored = self._store(levels), self._store(scales)
        return self._node("MatMulNBits", states, *stored, domain=_MICROSOFT, accuracy_level=_ACCURACY_LEVEL, **shape)

    def _read(self, name: str) -> torch.Tensor:
        """The file is opened anew each time, so that what was read of it leaves memory."""
        with safe_open(self._files[name], "pt") as file:
            tensor: torch.Tensor = file.get_tensor(name)
        return tensor

    def _store(self, tensor: torch.Tensor) -> str:
        array, name = tensor.contiguous().numpy(), f"weight{len(self._weights)}"
        self._data.write(bytes(-self._data.tell() % _ALIGNMENT))
        weight = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        weight.data_location = TensorProto.EXTERNAL
        for key, value in (("location", _DATA), ("offset", self._data.tell()), ("length", array.nbytes)):
            weight.external_data.add(key=key, value=str(value))
        self._data.write(array.data)
        self._weights.append(weight)
        return name

    def _constant(self, values: list[int], kind: type) -> str:
        return self._node("Constant", value=onnx.numpy_helper.from_array(np.array(values, kind)))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [output := f"value{len(self._nodes)}"], **attributes))
        return output
