"""A text model as `model.onnx`."""

from pathlib import Path
from typing import Any

from factlight_export.graphs.bert import bert, is_bert_like
from factlight_export.graphs.deberta import deberta, is_deberta_v3
from factlight_export.graphs.layers import Layers, Spreads
from factlight_export.graphs.weights import Weights
from factlight_export.graphs.writer import writing
from factlight_server.models.manifest import Manifest

CLASSIFIER = "text-classification"
TAGGER = "token-classification"
ENCODER = "feature-extraction"


def can_write(config: dict[str, Any], task: str) -> bool:
    return is_bert_like(config) or (task == CLASSIFIER and is_deberta_v3(config))


def write_text_model(weights: Weights, manifest: Manifest, folder: Path, precision: str, spreads: Spreads) -> None:
    with writing(folder / "model.onnx") as graph:
        layers = Layers(graph, weights, precision, spreads)
        if manifest.task == CLASSIFIER:
            logits = bert(layers, classifies=True) if is_bert_like(weights.config) else deberta(layers)
            graph.output("logits", logits, ["batch", len(manifest.labels)])
        elif manifest.task == TAGGER:
            logits = layers.exact_linear(bert(layers, classifies=False), "classifier")
            graph.output("logits", logits, ["batch", "tokens", len(manifest.labels)])
        else:
            graph.output("last_hidden_state", bert(layers, classifies=False), ["batch", "tokens", "width"])
