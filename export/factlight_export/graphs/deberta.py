"""A DeBERTa-v3 classifier. What its attention makes of distances is the same for every text, so it is stored."""

from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto

from factlight_export.graphs.layers import Layers
from factlight_server.models.session import Floats

_TEXTS = ("batch", "tokens")
_V3 = {"model_type": "deberta-v2", "relative_attention": True, "share_att_key": True, "position_biased_input": False}
_V3 |= {"norm_rel_ebd": "layer_norm", "hidden_act": "gelu", "pooler_hidden_act": "gelu", "type_vocab_size": 0}
# Small enough for fp16.
_LEFT_OUT = -1e4


class _Distances(NamedTuple):
    """The buckets of distance that a text of this length has, and which of them each pair of tokens is in."""

    first: str
    end: str
    of_pairs: str


def is_deberta_v3(config: dict[str, Any]) -> bool:
    if any(config.get(name) != value for name, value in _V3.items()) or config.get("conv_kernel_size"):
        return False
    is_one_width = config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
    both_ways = all(way in config["pos_att_type"] for way in ("c2p", "p2c"))
    return bool(is_one_width and both_ways and config.get("position_buckets", 0) > 0)


def deberta(layers: Layers) -> str:
    config, node = layers.weights.config, layers.node
    depth, epsilon = config["num_hidden_layers"], config["layer_norm_eps"]
    ids, mask = (layers.graph.input(name, TensorProto.INT64, _TEXTS) for name in ("input_ids", "attention_mask"))
    padding = node("Where", node("Equal", node("Unsqueeze", mask, [1, 2]), 0), *layers.floats([_LEFT_OUT, 0]))
    distances, vectors = _distances(layers, ids), _distance_vectors(layers)
    states = layers.normalise(layers.look_up("embeddings.word_embeddings", ids), "embeddings.LayerNorm", epsilon)
    for number in range(depth):
        own = f"encoder.layer.{number}"
        query, key, value = (f"{own}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        if number == depth - 1:
            # The classifier reads only the first token.
            keys, values = layers.linears(states, key, value)
            queries = layers.linear(states := layers.first(states), query)
            distances = distances._replace(of_pairs=node("Slice", distances.of_pairs, [0], [1], [2]))
        else:
            queries, keys, values = layers.linears(states, query, key, value)
        of_distances = [vectors @ layers.weights[f"{n}.weight"].T + layers.weights[f"{n}.bias"] for n in (query, key)]
        attended = _attend(layers, (queries, keys, values), of_distances, distances, padding)
        states = node("Add", layers.linear(attended, f"{own}.attention.output.dense"), states)
        states = layers.normalise(states, f"{own}.attention.output.LayerNorm", epsilon)
        changed = layers.feed_forward(states, f"{own}.intermediate.dense", f"{own}.output.dense")
        states = layers.normalise(node("Add", changed, states), f"{own}.output.LayerNorm", epsilon)
    pooled = node("Gelu", layers.exact_linear(node("Squeeze", states, [1]), "pooler.dense"))
    return layers.exact_linear(pooled, "classifier")


def _attend(
    layers: Layers, read: tuple[str, str, str], of_distances: list[Floats], distances: _Distances, padding: str
) -> str:
    config, node = layers.weights.config, layers.node
    heads = config["num_attention_heads"]
    # Content to content, content to position and position to content share one scale.
    scale = (3 * config["hidden_size"] / heads) ** -0.5

    def by_head(states: str) -> str:
        return node("Transpose", node("Reshape", states, [0, 0, heads, -1]), perm=[0, 2, 1, 3])

    def swapped(matrices: str) -> str:
        return node("Transpose", matrices, perm=[0, 1, 3, 2])

    def with_distances(states: str, table: Floats, pairs: str) -> str:
        columns = layers.floats(table.reshape(len(table), heads, -1).transpose(1, 2, 0))
        used = node("Slice", columns, distances.first, distances.end, [2])
        return node("GatherElements", node("MatMul", states, used), pairs, axis=3)

    queries, keys, values = by_head(node("Mul", read[0], layers.floats(scale))), by_head(read[1]), by_head(read[2])
    to_position = with_distances(queries, of_distances[1], distances.of_pairs)
    from_position = swapped(with_distances(keys, of_distances[0] * scale, swapped(distances.of_pairs)))
    scores = node("Add", node("Sum", node("MatMul", queries, swapped(keys)), to_position, from_position), padding)
    attended = node("MatMul", node("Softmax", scores), values)
    return node("Reshape", node("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, -1])


def _distances(layers: Layers, ids: str) -> _Distances:
    config, node = layers.weights.config, layers.node
    longest, span = config["max_position_embeddings"], config["position_buckets"]
    furthest, middle = config["max_relative_positions"] if config["max_relative_positions"] > 0 else longest, span // 2
    apart = np.arange(1 - longest, longest)
    # Near distances each have a bucket, and far ones share theirs more and more.
    far = np.abs(apart).clip(middle).astype(np.float32)
    shared = np.ceil(np.log(far / middle) / np.log(np.float32((furthest - 1) / middle)) * (middle - 1)) + middle
    signed = np.where(np.abs(apart) <= middle, apart, shared * np.sign(apart)).astype(np.int64)
    table = (signed + span).clip(0, 2 * span - 1)

    places = node("Range", 0, node("Squeeze", node("Shape", ids, start=1)), 1)
    buckets = node("Gather", table, node("Sub", node("Unsqueeze", node("Add", places, longest - 1), [1]), places))
    first, last = (node("Reshape", node(end, buckets), [1]) for end in ("ReduceMin", "ReduceMax"))
    shape = node("Concat", node("Shape", ids, end=1), [config["num_attention_heads"], 1, 1], axis=0)
    return _Distances(first, node("Add", last, 1), node("Expand", node("Sub", buckets, first), shape))


def _distance_vectors(layers: Layers) -> Floats:
    weights = layers.weights
    vectors = weights["encoder.rel_embeddings.weight"][: 2 * weights.config["position_buckets"]]
    spread = np.sqrt(vectors.var(1, keepdims=True) + weights.config["layer_norm_eps"])
    normal: Floats = (vectors - vectors.mean(1, keepdims=True)) / spread
    return normal * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
