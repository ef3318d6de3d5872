"""torch to fused ONNX, in int8 or fp16."""

import sys
from pathlib import Path
from typing import Any

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model

from factlight_export.first_token import keep_first_token_only
from factlight_export.onnx_models.parity import check_parity
from factlight_server.runtime.manifest import Manifest, write_manifest

CLASSIFIER = "text-classification"
ENCODER = "feature-extraction"


def convert(model: Any, tokenizer: Any, manifest: Manifest, folder: Path, tolerance: float | None = None) -> None:
    """Fills `folder` with a model that has passed the parity check."""
    print("  exporting to ONNX", file=sys.stderr)
    model.eval()
    shortcut = keep_first_token_only(model) if manifest.task == CLASSIFIER else None
    onnx_export_from_model(model, folder, task=manifest.task, do_validation=False)
    if shortcut:
        shortcut.remove()
    tokenizer.save_pretrained(folder)

    print(f"  converting to {manifest.precision}", file=sys.stderr)
    _shrink(folder / "model.onnx", model.config, manifest.precision)
    write_manifest(folder, manifest)
    print("  comparing with torch", file=sys.stderr)
    gap = check_parity(model, tokenizer, folder, tolerance)
    write_manifest(folder, manifest.with_figures(parity_gap=gap))


def _shrink(file: Path, config: Any, precision: str) -> None:
    fusions = FusionOptions("bert")
    # Symbolic shape inference never ends on DeBERTa's graph.
    fusions.enable_shape_inference = config.model_type != "deberta-v2"
    sizes = config.num_attention_heads, config.hidden_size
    fused = optimize_model(str(file), "bert", *sizes, fusions, opt_level=0)
    if precision == "fp16":
        fused.convert_float_to_float16(use_symbolic_shape_infer=fusions.enable_shape_inference, keep_io_types=True)
    fused.save_model_to_file(str(file))
    if precision == "fp16":
        return
    quantize_dynamic(
        file,
        file,
        weight_type=QuantType.QInt8,
        per_channel=True,
        # Full-range weights overflow on x86 processors without VNNI, and a model folder may be copied to one.
        reduce_range=True,
        # Type inference stops at fused operators.
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
