"""A served HyperClaim model: its encoder, H-Forge, and the head as ONNX."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from factlight_server.errors import InvalidInput
from factlight_server.models.manifest import read_manifest
from factlight_server.models.session import Floats, open_session, softmax
from factlight_server.models.video_design import VideoDesign
from factlight_server.stages.video.encoder import Encoder
from factlight_server.stages.video.hypergraph import Hypergraph, forge

OWN_ENCODER, TALKING = "encoder", "talking.npy"


class Scored(NamedTuple):
    p_fake: float
    graph: Hypergraph
    # By node, by hyperedge, and by both.
    frame_weights: Floats
    edge_weights: Floats
    shares: Floats


def design_in(folder: Path) -> VideoDesign:
    if (design := read_manifest(folder).video) is None:
        raise InvalidInput("FACTLIGHT_VIDEO_MODEL must name the export of a `factlight train video` run.")
    return design


def talking_score(frames: Floats, direction: Floats) -> float:
    return float((frames @ direction).mean())


class VideoModel:
    def __init__(self, folder: Path, encoder: Encoder) -> None:
        self.version = read_manifest(folder).version
        self.design = design_in(folder)
        self.encoder = encoder
        # So small that a second thread only costs time.
        self._head = open_session(folder / "model.onnx", threads=1)
        self._talking = np.load(folder / TALKING) if self.design.talking_from is not None else None

    def score(self, texts: Sequence[Floats], frames: Floats) -> Scored:
        graph = forge(texts, frames, self.design.forge)
        inputs = {"vectors": np.concatenate([*texts, frames])[graph.rows], "kinds": graph.kinds}
        batch = {name: value[None] for name, value in (inputs | {"incidence": graph.incidence}).items()}
        logits, *trace = (output[0] for output in self._head.run(None, batch))
        return Scored(float(softmax(logits)[1]), graph, *trace)

    def shows_talking(self, frames: Floats, least: float | None) -> bool:
        return least is not None and self._talking is not None and talking_score(frames, self._talking) >= least
