"""SigLIP's two towers, as `text.onnx` and `vision.onnx`. Both give unit vectors."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from factlight_export.graphs.layers import Layers, Spreads
from factlight_export.graphs.weights import Weights
from factlight_export.graphs.writer import writing

# A config file leaves out what is usual.
_USUAL = {"num_hidden_layers": 12, "num_attention_heads": 12, "layer_norm_eps": 1e-6, "image_size": 224}


def write_siglip(weights: Weights, folder: Path, precision: str, spreads: Spreads) -> None:
    for name, tower in (("text", _text), ("vision", _vision)):
        with writing(folder / f"{name}.onnx") as graph:
            vectors = tower(Layers(graph, weights, precision, spreads), _USUAL | weights.config[f"{name}_config"])
            graph.output("vectors", graph.node("LpNormalization", graph.node("Squeeze", vectors, [0])))


def text_length(weights: Weights) -> int:
    return len(weights["text_model.embeddings.position_embedding.weight"])


def _text(layers: Layers, config: dict[str, float]) -> str:
    """The sentence's vector, which is the last, and then each token's."""
    length, node = text_length(layers.weights), layers.node
    ids = layers.graph.input("input_ids", TensorProto.INT64, [1, length])
    states = _encoded(layers, layers.look_up("text_model.embeddings.token_embedding", ids), "text_model", config)
    states = layers.normalise(states, "text_model.final_layer_norm", config["layer_norm_eps"])
    return layers.exact_linear(node("Gather", states, np.roll(np.arange(length), 1), axis=1), "text_model.head")


def _vision(layers: Layers, config: dict[str, float]) -> str:
    weights, node, side, epsilon = layers.weights, layers.node, int(config["image_size"]), config["layer_norm_eps"]
    pixels = layers.as_floats(layers.graph.input("pixels", TensorProto.FLOAT, [1, 3, side, side]))
    kernel, bias = (layers.floats(weights[f"vision_model.embeddings.patch_embedding.{n}"]) for n in ("weight", "bias"))
    patches = node("Reshape", node("Conv", pixels, kernel, bias, strides=kernel.shape[2:]), [0, 0, -1])
    states = _encoded(layers, node("Transpose", patches, perm=[0, 2, 1]), "vision_model", config)
    states = layers.normalise(states, "vision_model.post_layernorm", epsilon)

    head = "vision_model.head"
    matrices, biases = (np.split(weights[f"{head}.attention.in_proj_{part}"], 3) for part in ("weight", "bias"))
    query = layers.floats(weights[f"{head}.probe"] @ matrices[0].T + biases[0])
    keys, values = (
        node("Add", node("MatMul", states, layers.floats(matrices[at].T)), layers.floats(biases[at])) for at in (1, 2)
    )
    attended = layers.attend(layers.graph.store(query), keys, values, int(config["num_attention_heads"]))
    pooled = layers.exact_linear(attended, f"{head}.attention.out_proj")
    normal = layers.normalise(pooled, f"{head}.layernorm", epsilon)
    return node("Add", pooled, layers.feed_forward(normal, f"{head}.mlp.fc1", f"{head}.mlp.fc2", "tanh"))


def _encoded(layers: Layers, states: str, tower: str, config: dict[str, float]) -> str:
    node, epsilon = layers.node, config["layer_norm_eps"]
    states = node("Add", states, layers.floats(layers.weights[f"{tower}.embeddings.position_embedding.weight"]))
    for number in range(int(config["num_hidden_layers"])):
        own = f"{tower}.encoder.layers.{number}"
        normal = layers.normalise(states, f"{own}.layer_norm1", epsilon)
        attended = layers.self_attention(normal, f"{own}.self_attn", int(config["num_attention_heads"]))
        states = node("Add", states, attended)
        normal = layers.normalise(states, f"{own}.layer_norm2", epsilon)
        states = node("Add", states, layers.feed_forward(normal, f"{own}.mlp.fc1", f"{own}.mlp.fc2", "tanh"))
    return states
