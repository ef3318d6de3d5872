"""`factlight export` for a HyperClaim model."""

import shutil
import sys
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec.structs import replace
from safetensors.torch import load_file
from torch.nn.functional import normalize

from factlight_export.onnx_models.parity import within
from factlight_export.onnx_models.siglip import convert_siglip
from factlight_export.video.encoders import ADAPTER, load_encoder
from factlight_export.video.head import Features, Graphs, Head, graphs_of
from factlight_export.video.recipe import VideoRecipe
from factlight_export.video.siglip import Siglip
from factlight_server.runtime.catalog import VIDEO_ENCODER
from factlight_server.runtime.manifest import Manifest, write_manifest
from factlight_server.runtime.session import open_session
from factlight_server.video.model import OWN_ENCODER, TALKING

WEIGHTS, RECIPE = "head.safetensors", "recipe.json"
# The head is not quantised.
_TOLERANCE = 1e-3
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


def convert_video(trained: Path, manifest: Manifest, folder: Path, tolerance: float | None = None) -> None:
    print("  exporting the head to ONNX", file=sys.stderr)
    head, recipe = load_head(trained)
    # The first is traced. The others have other sizes: one frame, and no evidence or anchor.
    probes = [_probe(recipe, *sizes) for sizes in (([9, 6, 4], 7, -1), ([5], 1, -1), ([2], 2, 2), ([30] * 9, 16, -1))]
    outputs = ["logits", "frame_weights", "edge_weights", "shares"]
    names = {"input_names": list(Graphs._fields), "output_names": outputs, "dynamic_axes": _SIZES}
    torch.onnx.export(head, tuple(probes[0]), folder / "model.onnx", opset_version=17, dynamo=False, **names)  # type: ignore[arg-type]

    session, gaps = open_session(folder / "model.onnx"), []
    for probe in probes:
        found = session.run(None, {name: value.numpy() for name, value in probe._asdict().items()})
        gaps += [np.abs(one - other.detach().numpy()).max() for one, other in zip(found, head(*probe), strict=True)]
    gap = within(np.max(gaps), _TOLERANCE if tolerance is None else tolerance)

    if (trained / TALKING).exists():
        shutil.copy(trained / TALKING, folder)
    is_tuned = (trained / ADAPTER).is_dir()
    if recipe.design.encoder == "qwen":
        if is_tuned:
            shutil.copytree(trained / ADAPTER, folder / ADAPTER)
    elif is_tuned or manifest.base != VIDEO_ENCODER.base:
        encoder = load_encoder(manifest, trained)
        assert isinstance(encoder, Siglip)
        (folder / OWN_ENCODER).mkdir()
        convert_siglip(encoder, replace(manifest, max_tokens=encoder.length), folder / OWN_ENCODER, tolerance)
    write_manifest(folder, manifest.with_figures(parity_gap=gap))


def _probe(recipe: VideoRecipe, tokens: list[int], frames: int, least_similarity: float) -> Graphs:
    chance = torch.Generator().manual_seed(frames)
    *texts, seen = (normalize(torch.randn(count, recipe.shape.width, generator=chance)) for count in (*tokens, frames))
    return graphs_of([Features(texts, seen)], replace(recipe.design.forge, least_similarity=least_similarity))
