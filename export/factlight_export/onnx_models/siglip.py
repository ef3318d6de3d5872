"""SigLIP's towers as ONNX."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.transformers.optimizer import optimize_model

from factlight_export.onnx_models import media_probes, text_probes
from factlight_export.onnx_models.ladder import INT8, WHOLE_LADDER, Ladder
from factlight_export.onnx_models.parity import Gap
from factlight_export.onnx_models.quantising import in_blocks, write_dynamic_int8, write_in
from factlight_export.video.siglip import Siglip, TextTower, VisionTower
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import Floats
from factlight_server.stages.video.siglip import SiglipEncoder

# Fewer than for a text model, as each costs far more. Every token is compared with every picture.
_TEXTS, _PICTURES = 64, 24


def convert_siglip(encoder: Siglip, manifest: Manifest, folder: Path, ladder: Ladder = WHOLE_LADDER) -> None:
    print("  running the trained model, to compare with", file=sys.stderr)
    model = encoder.model.cpu().eval()
    texts, pictures = text_probes.captions(_TEXTS), list(media_probes.pictures(_PICTURES))
    with torch.no_grad():
        frames = np.concatenate([encoder.frames([picture]).numpy() for picture in pictures])
        expected = _cosines([encoder.text(text)[0].numpy() for text in texts], frames)

    print("  exporting to ONNX", file=sys.stderr)
    towers = {
        "text": (TextTower(model), "input_ids", torch.ones(1, encoder.length, dtype=torch.int64)),
        "vision": (VisionTower(model), "pixels", torch.zeros(1, 3, encoder.side, encoder.side)),
    }
    fused = {name: folder / f"fused-{name}.onnx" for name in towers}
    for name, (tower, takes, sample) in towers.items():
        torch.onnx.export(tower.eval(), (sample,), fused[name], input_names=[takes], opset_version=17, dynamo=False)
        # It prints each fusion that it has to do without.
        with redirect_stdout(None):
            optimize_model(str(fused[name]), "bert", opt_level=0).save_model_to_file(str(fused[name]))
    encoder.tokenizer.save(str(folder / "tokenizer.json"))

    def attempt(precision: str) -> Gap:
        for name, source in fused.items():
            _write_tower(precision, source, folder / f"{name}.onnx")
        served = SiglipEncoder(folder)
        found = _cosines([served.text(text).vectors for text in texts], served.frames(pictures))
        return Gap.of(found - expected, _TEXTS + _PICTURES)

    ladder.descend(manifest, folder, attempt)
    for source in fused.values():
        source.unlink()


def _cosines(texts: Sequence[Floats], frames: Floats) -> Floats:
    """Of each sentence and token with each frame, which is what H-Forge picks its anchors by."""
    return np.concatenate(texts) @ frames.T


def _write_tower(precision: str, source: Path, file: Path) -> None:
    if precision != INT8:
        write_in(precision, source, file)
        return
    # Each block's last layer reads a few huge values, which one scale for its whole input cannot hold.
    model = onnx.load(source)
    onnx.save(in_blocks(model, 256, leaving=[node.name for node in model.graph.node if "fc2" not in node.name]), file)
    write_dynamic_int8(file, file, ["MatMul"])
