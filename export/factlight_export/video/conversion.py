"""`factlight export` for a HyperClaim model."""

import random
import shutil
import sys
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec.structs import replace
from safetensors.torch import load_file
from torch.nn.functional import normalize

from factlight_export.graphs.layers import FP32
from factlight_export.onnx_models.build import add_usual_encoder
from factlight_export.onnx_models.convert import convert_siglip
from factlight_export.onnx_models.ladder import WHOLE_LADDER, Ladder
from factlight_export.onnx_models.parity import PROBES, Gap
from factlight_export.video.encoders import ADAPTER, load_encoder
from factlight_export.video.head import Features, Graphs, Head, graphs_of
from factlight_export.video.recipe import VideoRecipe
from factlight_export.video.siglip import Siglip
from factlight_server.models.catalog import VIDEO_ENCODER
from factlight_server.models.manifest import Manifest
from factlight_server.models.session import open_session
from factlight_server.settings import read_settings
from factlight_server.stages.video.model import OWN_ENCODER, TALKING

WEIGHTS, RECIPE = "head.safetensors", "recipe.json"
# The head is not quantised, so any real gap is a fault of the export.
_EXACT = Ladder((FP32,), worst=1e-3, mean=1e-3)
_SIZES = {
    "vectors": {1: "nodes"},
    "kinds": {1: "nodes"},
    "incidence": {1: "nodes", 2: "hyperedges"},
    "frame_weights": {1: "nodes"},
    "edge_weights": {1: "hyperedges"},
    "shares": {1: "nodes", 2: "hyperedges"},
}


def load_head(trained: Path) -> tuple[Head, VideoRecipe]:
    recipe = msgspec.json.decode((trained / RECIPE).read_bytes(), type=VideoRecipe)
    head = Head(recipe.shape)
    head.load_state_dict(load_file(trained / WEIGHTS))
    return head.eval(), recipe


def convert_head(trained: Path, manifest: Manifest, folder: Path, worst: float = _EXACT.worst) -> None:
    print("  exporting the head to ONNX", file=sys.stderr)
    head, recipe = load_head(trained)
    outputs = ["logits", "frame_weights", "edge_weights", "shares"]
    names = {"input_names": list(Graphs._fields), "output_names": outputs, "dynamic_axes": _SIZES}
    traced = tuple(_probe(recipe, [9, 6, 4], 7, -1))
    torch.onnx.export(head, traced, folder / "model.onnx", opset_version=17, dynamo=False, **names)  # type: ignore[arg-type]
    exact = replace(_EXACT, worst=min(_EXACT.worst, worst))
    exact.descend(manifest, folder, lambda _precision: _gap(head, recipe, folder))


def convert_video(trained: Path, manifest: Manifest, folder: Path, ladder: Ladder = WHOLE_LADDER) -> None:
    assert manifest.video
    convert_head(trained, manifest, folder, ladder.worst)
    if (trained / TALKING).exists():
        shutil.copy(trained / TALKING, folder)
    is_tuned = (trained / ADAPTER).is_dir()
    if manifest.video.encoder == "qwen":
        if is_tuned:
            shutil.copytree(trained / ADAPTER, folder / ADAPTER)
    elif is_tuned or manifest.base != VIDEO_ENCODER.base:
        encoder = load_encoder(manifest, trained)
        assert isinstance(encoder, Siglip)
        (folder / OWN_ENCODER).mkdir()
        convert_siglip(encoder, replace(manifest, max_tokens=encoder.length), folder / OWN_ENCODER, ladder)
    else:
        add_usual_encoder(folder, read_settings().models_folder)


def _gap(head: Head, recipe: VideoRecipe, folder: Path) -> Gap:
    """Over the logits and the weights of the trace, on graphs of other sizes than the one that was traced."""
    draw = random.Random(0)
    # One frame; no evidence or anchor; the largest.
    sizes = [([5], 1, -1.0), ([2], 2, 2.0), ([30] * 9, 16, -1.0)]
    while len(sizes) < PROBES:
        sizes.append((draw.choices(range(2, 20), k=draw.randint(1, 5)), draw.randint(1, 16), draw.uniform(-0.1, 0.1)))
    session, gaps = open_session(folder / "model.onnx"), []
    for probe in (_probe(recipe, *size) for size in sizes):
        found = session.run(None, {name: value.numpy() for name, value in probe._asdict().items()})
        with torch.no_grad():
            outputs = zip(found, head(*probe), strict=True)
        gaps.append(np.max([np.abs(served - trained.numpy()).max() for served, trained in outputs]))
    return Gap.of(gaps, len(sizes))


def _probe(recipe: VideoRecipe, tokens: list[int], frames: int, least_similarity: float) -> Graphs:
    chance = torch.Generator().manual_seed(100 * sum(tokens) + frames)
    *texts, seen = (normalize(torch.randn(count, recipe.shape.width, generator=chance)) for count in (*tokens, frames))
    return graphs_of([Features(texts, seen)], replace(recipe.design.forge, least_similarity=least_similarity))
