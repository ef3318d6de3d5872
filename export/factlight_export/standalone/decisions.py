"""`decision.onnx`: all that Factlight does with a text model's logits."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from factlight_export.graphs.writer import Graph
from factlight_server.models.manifest import Manifest
from factlight_server.stages.screen.word_model import WordModel, word_model_in
from factlight_server.text.ngrams import BUCKETS


def screen_decision(graph: Graph, manifest: Manifest, folder: Path) -> None:
    """`lean` is -1 where the screen is sure of `real`, 1 where it is sure of `fake`, and 0 between."""
    node, thresholds = graph.node, manifest.thresholds
    assert thresholds
    logits, hashes = _logits(graph, manifest), graph.input("word_hashes", TensorProto.INT64, ["terms"])
    real, fake = (node("ReduceLogSumExp", _of(graph, logits, manifest, side), keepdims=0) for side in ("real", "fake"))
    odds = node("Add", node("Mul", node("Sub", fake, real), np.float32(thresholds.scale)), np.float32(thresholds.bias))
    if thresholds.word_scale:
        margin = _word_margin(graph, hashes, word_model_in(folder))
        odds = node("Add", odds, node("Mul", margin, np.float32(thresholds.word_scale)))
    p_fake = node("Sigmoid", odds)
    sure = (
        node("Greater", p_fake, np.float32(thresholds.fake_above)),
        node("Less", p_fake, np.float32(thresholds.real_below)),
    )
    graph.output("p_fake", p_fake, [])
    graph.output("lean", node("Sub", *(node("Cast", side, to=TensorProto.FLOAT) for side in sure)), [])


def stance_decision(graph: Graph, manifest: Manifest, _folder: Path) -> None:
    shares = graph.node("Softmax", _logits(graph, manifest))
    for name, labels in (("p_supports", ["entailment"]), ("p_contradicts", ["contradiction", "debunk"])):
        graph.output(name, graph.node("ReduceSum", _of(graph, shares, manifest, *labels), keepdims=0), [])


def _logits(graph: Graph, manifest: Manifest) -> str:
    return graph.input("logits", TensorProto.FLOAT, [1, len(manifest.labels)])


def _of(graph: Graph, by_label: str, manifest: Manifest, *wanted: str) -> str:
    return graph.node("Gather", by_label, [at for at, label in enumerate(manifest.labels) if label in wanted], axis=1)


def _word_margin(graph: Graph, hashes: str, words: WordModel) -> str:
    node = graph.node
    buckets, _, _, counts = graph.nodes(4, "Unique", node("Mod", hashes, BUCKETS))
    rarity, weights = (
        node("Cast", node("Gather", one.astype(np.float16), buckets), to=TensorProto.FLOAT) for one in words
    )
    damped = node("Add", node("Log", node("Cast", counts, to=TensorProto.FLOAT)), np.float32(1))
    values = node("Mul", damped, rarity)
    length = node("Max", node("Sqrt", node("ReduceSum", node("Mul", values, values), keepdims=0)), np.float32(1e-9))
    return node("Div", node("ReduceSum", node("Mul", values, weights), keepdims=0), length)
