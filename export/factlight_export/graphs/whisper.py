"""Whisper as three graphs: the encoder, the decoder's first step, and its later steps, which take one token each."""

from pathlib import Path

from onnx import TensorProto

from factlight_export.graphs.layers import FP32, Layers
from factlight_export.graphs.weights import Weights
from factlight_export.graphs.writer import writing

_EPSILON = 1e-5


def write_whisper(weights: Weights, folder: Path) -> None:
    """The model is too small to need int8."""
    with writing(folder / "encoder_model.onnx") as graph:
        _encoder(Layers(graph, weights, FP32))
    for name, is_first in (("decoder", True), ("decoder_with_past", False)):
        with writing(folder / f"{name}_model.onnx") as graph:
            _decoder(Layers(graph, weights, FP32), is_first=is_first)


def _encoder(layers: Layers) -> None:
    weights, config, node = layers.weights, layers.weights.config, layers.node
    states = layers.graph.input("input_features", TensorProto.FLOAT, [1, config["num_mel_bins"], "moments"])
    for step in (1, 2):
        kernel, bias = (weights[f"encoder.conv{step}.{part}"] for part in ("weight", "bias"))
        states = node("Gelu", node("Conv", states, kernel, bias, pads=[1, 1], strides=[step]))
    states = node("Add", node("Transpose", states, perm=[0, 2, 1]), weights["encoder.embed_positions.weight"])
    for number in range(config["encoder_layers"]):
        own = f"encoder.layers.{number}"
        normal = layers.normalise(states, f"{own}.self_attn_layer_norm", _EPSILON)
        states = node(
            "Add", states, layers.self_attention(normal, f"{own}.self_attn", config["encoder_attention_heads"])
        )
        normal = layers.normalise(states, f"{own}.final_layer_norm", _EPSILON)
        states = node("Add", states, layers.feed_forward(normal, f"{own}.fc1", f"{own}.fc2"))
    layers.graph.output("last_hidden_state", layers.normalise(states, "encoder.layer_norm", _EPSILON))


def _decoder(layers: Layers, *, is_first: bool) -> None:
    graph, config, node = layers.graph, layers.weights.config, layers.node
    heads = config["decoder_attention_heads"]
    presents: dict[str, str] = {}

    def given(name: str, length: str) -> str:
        return graph.input(name, TensorProto.FLOAT, [1, length, config["d_model"]])

    def pasts(number: int, side: str) -> list[str]:
        return [given(f"past_key_values.{number}.{side}.{part}", side) for part in ("key", "value")]

    token = graph.input("input_ids", TensorProto.INT64, [1, 1])
    sound = given("encoder_hidden_states", "encoder") if is_first else ""
    said = [[] if is_first else pasts(number, "decoder") for number in range(config["decoder_layers"])]
    place = graph.store([0]) if is_first else node("Shape", said[0][0], start=1, end=2)
    states = node(
        "Add", layers.look_up("decoder.embed_tokens", token), layers.look_up("decoder.embed_positions", place)
    )
    for number, before in enumerate(said):
        own = f"decoder.layers.{number}"
        normal = layers.normalise(states, f"{own}.self_attn_layer_norm", _EPSILON)
        query, *now = layers.linears(normal, *(f"{own}.self_attn.{part}_proj" for part in "qkv"))
        keys, values = [node("Concat", *both, axis=1) for both in zip(before, now, strict=False)] or now
        presents |= {f"present.{number}.decoder.key": keys, f"present.{number}.decoder.value": values}
        states = node(
            "Add", states, layers.linear(layers.attend(query, keys, values, heads), f"{own}.self_attn.out_proj")
        )

        normal = layers.normalise(states, f"{own}.encoder_attn_layer_norm", _EPSILON)
        if is_first:
            keys, values = layers.linears(sound, *(f"{own}.encoder_attn.{part}_proj" for part in "kv"))
            presents |= {f"present.{number}.encoder.key": keys, f"present.{number}.encoder.value": values}
        else:
            keys, values = pasts(number, "encoder")
        attended = layers.attend(layers.linear(normal, f"{own}.encoder_attn.q_proj"), keys, values, heads)
        states = node("Add", states, layers.linear(attended, f"{own}.encoder_attn.out_proj"))
        normal = layers.normalise(states, f"{own}.final_layer_norm", _EPSILON)
        states = node("Add", states, layers.feed_forward(normal, f"{own}.fc1", f"{own}.fc2"))
    # The table of tokens is also the last layer.
    graph.output(
        "logits", layers.linear(layers.normalise(states, "decoder.layer_norm", _EPSILON), "decoder.embed_tokens")
    )
    for name, value in presents.items():
        graph.output(name, value)
