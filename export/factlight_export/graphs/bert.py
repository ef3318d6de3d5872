"""BERT, RoBERTa and DistilBERT."""

from typing import Any, NamedTuple

from onnx import TensorProto

from factlight_export.graphs.layers import Layers

_TEXTS = ("batch", "tokens")
_SIZES = (("num_hidden_layers", "n_layers"), ("num_attention_heads", "n_heads"))


class _Names(NamedTuple):
    layer: str
    query: str
    key: str
    value: str
    attended: str
    attended_norm: str
    up: str
    down: str
    norm: str


_BERT = _Names(
    "encoder.layer",
    *("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"),
    *("attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT = _Names(
    "transformer.layer",
    *("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin"),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
# A classifier's first layer, its activation and its second layer.
_CLASSIFIERS = {
    "bert": ("pooler.dense", "Tanh", "classifier"),
    "roberta": ("classifier.dense", "Tanh", "classifier.out_proj"),
    "distilbert": ("pre_classifier", "Relu", "classifier"),
}


def is_bert_like(config: dict[str, Any]) -> bool:
    is_usual = config.get("position_embedding_type", "absolute") == "absolute" and not config.get("is_decoder")
    return (
        config["model_type"] in _CLASSIFIERS
        and config.get("hidden_act", config.get("activation")) == "gelu"
        and is_usual
    )


def bert(layers: Layers, *, classifies: bool) -> str:
    """Each token's last state, or a classifier's logits."""
    config, node = layers.weights.config, layers.node
    names = _DISTILBERT if config["model_type"] == "distilbert" else _BERT
    depth, heads = (config[long if long in config else short] for long, short in _SIZES)
    epsilon = config.get("layer_norm_eps", 1e-12)
    ids, mask = (layers.graph.input(name, TensorProto.INT64, _TEXTS) for name in ("input_ids", "attention_mask"))
    padding = node("Cast", mask, to=TensorProto.INT32)
    states = layers.normalise(_embedded(layers, ids), "embeddings.LayerNorm", epsilon)
    for number in range(depth):
        own = _Names(*(f"{names.layer}.{number}.{part}" for part in names))
        if classifies and number == depth - 1:
            # A classifier reads only the first token.
            keys, values = layers.linears(states, own.key, own.value)
            queries = layers.linear(states := layers.first(states), own.query)
        else:
            queries, keys, values = layers.linears(states, own.query, own.key, own.value)
        attended = layers.linear(layers.attend(queries, keys, values, heads, padding), own.attended)
        states = layers.normalise(node("Add", attended, states), own.attended_norm, epsilon)
        changed = layers.feed_forward(states, own.up, own.down)
        states = layers.normalise(node("Add", changed, states), own.norm, epsilon)
    if not classifies:
        return states
    first, activation, second = _CLASSIFIERS[config["model_type"]]
    return layers.exact_linear(node(activation, layers.exact_linear(node("Squeeze", states, [1]), first)), second)


def _embedded(layers: Layers, ids: str) -> str:
    weights, node = layers.weights, layers.node
    places = weights["embeddings.position_embeddings.weight"]
    if weights.config["model_type"] == "roberta":
        # It counts places from after its padding token, and has one type of token.
        places = places[weights.config["pad_token_id"] + 1 :] + weights["embeddings.token_type_embeddings.weight"][0]
    used = node("Slice", layers.floats(places), [0], node("Shape", ids, start=1), [0])
    states = node("Add", layers.look_up("embeddings.word_embeddings", ids), used)
    if weights.config["model_type"] != "bert":
        return states
    types = layers.graph.input("token_type_ids", TensorProto.INT64, _TEXTS)
    return node("Add", states, layers.look_up("embeddings.token_type_embeddings", types))
