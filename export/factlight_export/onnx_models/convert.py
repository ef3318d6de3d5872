"""A text model from torch to fused ONNX."""

import sys
from pathlib import Path
from typing import Any

from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model

from factlight_export.first_token import keep_first_token_only
from factlight_export.onnx_models.deberta import fold_positions
from factlight_export.onnx_models.ladder import WHOLE_LADDER, Ladder
from factlight_export.onnx_models.parity import Gap
from factlight_export.onnx_models.quantising import write_in
from factlight_export.onnx_models.text_parity import TextReference
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import TextModel

CLASSIFIER = "text-classification"
TAGGER = "token-classification"
ENCODER = "feature-extraction"


def convert(model: Any, tokenizer: Any, manifest: Manifest, folder: Path, ladder: Ladder = WHOLE_LADDER) -> None:
    """Fills `folder` with a model that has passed the parity check. `model` is used up: its weights are freed."""
    print("  running the trained model, to compare with", file=sys.stderr)
    tokenizer.save_pretrained(folder)
    reference = TextReference(model.eval(), tokenizer, manifest, folder, tags_tokens=manifest.task == TAGGER)

    print("  exporting to ONNX", file=sys.stderr)
    fold_positions(model)
    if manifest.task == CLASSIFIER:
        keep_first_token_only(model)
    onnx_export_from_model(model, folder, task=manifest.task, do_validation=False)
    model.to("meta")
    file, fused = folder / "model.onnx", folder / "fused.onnx"
    # Symbolic shape inference never ends on DeBERTa's graph.
    infers_shapes = model.config.model_type != "deberta-v2"
    _fuse(file, fused, model.config, infers_shapes=infers_shapes)

    def attempt(precision: str) -> Gap:
        write_in(precision, fused, file, infers_shapes=infers_shapes)
        return reference.gap_of(TextModel(folder))

    ladder.descend(manifest, folder, attempt)
    fused.unlink()


def _fuse(source: Path, file: Path, config: Any, *, infers_shapes: bool) -> None:
    fusions = FusionOptions("bert")
    fusions.enable_shape_inference = infers_shapes
    sizes = config.num_attention_heads, config.hidden_size
    optimize_model(str(source), "bert", *sizes, fusions, opt_level=0).save_model_to_file(str(file))
