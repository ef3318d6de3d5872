"""A model in torch to ONNX. The usual architectures are written as the shipped models are, and others are traced."""

import sys
from pathlib import Path
from typing import Any

import onnx
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model

from factlight_export.graphs.siglip import write_siglip
from factlight_export.graphs.text import can_write, write_text_model
from factlight_export.graphs.writer import data_file
from factlight_export.onnx_models.ladder import WHOLE_LADDER, Ladder
from factlight_export.onnx_models.media_parity import siglip_gap
from factlight_export.onnx_models.parity import Gap, Reference
from factlight_export.onnx_models.quantising import write_in
from factlight_export.onnx_models.text_parity import text_gap
from factlight_export.onnx_models.torch_references import siglip_reference, text_reference, weights_of
from factlight_export.video.siglip import Siglip
from factlight_server.models.manifest import Manifest

# The most that protobuf takes, less some room.
_ONE_FILE_BYTES = 2 * 10**9


def convert(model: Any, tokenizer: Any, manifest: Manifest, folder: Path, ladder: Ladder = WHOLE_LADDER) -> None:
    """Fills `folder` with a model that has passed the parity check."""
    tokenizer.save_pretrained(folder)
    model.config.save_pretrained(folder)
    reference = text_reference(model, tokenizer, manifest)
    print("  exporting to ONNX", file=sys.stderr)
    if not can_write(model.config.to_dict(), manifest.task):
        return _trace(model, manifest, folder, ladder, reference)

    def attempt(precision: str) -> Gap:
        write_text_model(weights_of(model), manifest, folder, precision, reference.spreads)
        return text_gap(folder, reference)

    ladder.descend(manifest, folder, attempt)
    # People copy this file alone.
    file = folder / "model.onnx"
    if data_file(file).stat().st_size < _ONE_FILE_BYTES:
        onnx.save(onnx.load(file), file)
        data_file(file).unlink()
    return None


def convert_siglip(encoder: Siglip, manifest: Manifest, folder: Path, ladder: Ladder = WHOLE_LADDER) -> None:
    reference = siglip_reference(encoder)
    encoder.tokenizer.save(str(folder / "tokenizer.json"))

    def attempt(precision: str) -> Gap:
        write_siglip(weights_of(encoder.model), folder, precision, reference.spreads)
        return siglip_gap(folder, reference)

    ladder.descend(manifest, folder, attempt)


def _trace(model: Any, manifest: Manifest, folder: Path, ladder: Ladder, reference: Reference) -> None:
    onnx_export_from_model(model, folder, task=manifest.task, do_validation=False)
    model.to("meta")
    file, fused = folder / "model.onnx", folder / "fused.onnx"
    fusions = FusionOptions("bert")
    # Symbolic shape inference never ends on DeBERTa's graph.
    fusions.enable_shape_inference = not model.config.model_type.startswith("deberta")
    sizes = model.config.num_attention_heads, model.config.hidden_size
    optimize_model(str(file), "bert", *sizes, fusions, opt_level=0).save_model_to_file(str(fused))

    def attempt(precision: str) -> Gap:
        write_in(precision, fused, file, infers_shapes=fusions.enable_shape_inference)
        return text_gap(folder, reference)

    ladder.descend(manifest, folder, attempt)
    fused.unlink()
