"""SigLIP's towers as int8 ONNX."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer
from onnxruntime.transformers.optimizer import optimize_model
from PIL import Image

from factlight_export.onnx_models.parity import within
from factlight_export.video.siglip import Siglip, TextTower, VisionTower
from factlight_server.runtime.manifest import Manifest, write_manifest
from factlight_server.video.siglip import SiglipEncoder

_PROBE = "Flood water covers a street after the storm."


def convert_siglip(encoder: Siglip, manifest: Manifest, folder: Path, tolerance: float | None = None) -> None:
    print("  exporting to ONNX, and quantising to int8", file=sys.stderr)
    model = encoder.model.cpu().eval()
    towers = {
        "text": (TextTower(model), "input_ids", torch.ones(1, encoder.length, dtype=torch.int64)),
        "vision": (VisionTower(model), "pixels", torch.zeros(1, 3, encoder.side, encoder.side)),
    }
    for name, (tower, takes, sample) in towers.items():
        file = folder / f"{name}.onnx"
        torch.onnx.export(tower.eval(), (sample,), file, input_names=[takes], opset_version=17, dynamo=False)
        _quantise(file)
    encoder.tokenizer.save(str(folder / "tokenizer.json"))
    write_manifest(folder, manifest)

    print("  comparing with torch", file=sys.stderr)
    served = SiglipEncoder(folder)
    pictures = [Image.effect_mandelbrot((320, 240), (-2, -1, 1, 1), 60).convert("RGB")]
    with torch.no_grad():
        expected = torch.cat([encoder.text(_PROBE)[0][:1], encoder.frames(pictures)]).numpy()
    found = np.concatenate([served.text(_PROBE).vectors[:1], served.frames(pictures)])
    write_manifest(folder, manifest.with_figures(parity_gap=within(1 - (found * expected).sum(1).min(), tolerance)))


def _quantise(file: Path) -> None:
    """Each block's last layer reads a few huge values, which one scale for its whole input cannot hold."""
    # It prints each fusion that it has to do without.
    with redirect_stdout(None):
        fused = optimize_model(str(file), "bert", opt_level=0).model
    others = [node.name for node in fused.graph.node if "fc2" not in node.name]
    blocks = DefaultWeightOnlyQuantConfig(block_size=256, is_symmetric=True, accuracy_level=4, bits=8)
    quantiser = MatMulNBitsQuantizer(fused, nodes_to_exclude=others, algo_config=blocks)
    quantiser.process()
    onnx.save(quantiser.model.model, file)
    quantize_dynamic(
        file,
        file,
        op_types_to_quantize=["MatMul"],
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT, "MatMulConstBOnly": True},
    )
