"""The trained part of HyperClaim: from a hypergraph to two logits and a trace."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad
from torch.nn.utils.rnn import pad_sequence

from factlight_export.video.aether import Calibration, LineGraph, Propagation, SoftIncidence, evenly
from factlight_export.video.cred import Cred, pooled
from factlight_export.video.recipe import Shape
from factlight_server.models.video_design import Forge
from factlight_server.stages.video.hypergraph import forge


class Graphs(NamedTuple):
    """A padded batch. A padding node has the kind -1, and a padding hyperedge no member."""

    vectors: Tensor
    kinds: Tensor
    incidence: Tensor


class Features(NamedTuple):
    """One sample's vectors. The title's come first among the texts."""

    texts: Sequence[Tensor]
    frames: Tensor


def graphs_of(samples: Sequence[Features], design: Forge) -> Graphs:
    """Gradients reach the vectors, and not H-Forge's discrete choices."""
    vectors, kinds, incidences = [], [], []
    for texts, frames in samples:
        *plain_texts, plain_frames = (one.detach().cpu().numpy() for one in (*texts, frames))
        graph = forge(plain_texts, plain_frames, design)
        vectors.append(torch.cat([*texts, frames])[graph.rows])
        kinds.append(torch.from_numpy(graph.kinds))
        incidences.append(torch.from_numpy(graph.incidence))
    edges, device = max(one.shape[1] for one in incidences), vectors[0].device
    incidence = pad_sequence([pad(one, (0, edges - one.shape[1])) for one in incidences], True)
    return Graphs(pad_sequence(vectors, True), pad_sequence(kinds, True, -1).to(device), incidence.to(device))


class Similarity(nn.Module):
    """The encoder's own view of title and frames, as a logit that the rest of the head corrects."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.usual_title: Tensor
        self.usual_video: Tensor
        self.register_buffer("usual_title", torch.zeros(width))
        self.register_buffer("usual_video", torch.zeros(width))
        self.mix, self.plain = nn.Linear(4, 1), nn.Linear(1, 1)

    def frame_scores(self, vectors: Tensor) -> Tensor:
        return _SHARPNESS * (vectors * vectors[:, :1]).sum(2)

    def cosines(self, vectors: Tensor, is_frame: Tensor, of_frames: Tensor) -> Tensor:
        """The last two allow for titles and videos that are close to everything."""
        title, whole = vectors[:, 0], normalize(pooled(evenly(is_frame, 1), vectors), dim=1)
        pairs = (title * pooled(of_frames, vectors), title * whole, title * self.usual_video, whole * self.usual_title)
        return _SHARPNESS * torch.stack([pair.sum(1) for pair in pairs], 1)


# Cosines between text and pictures differ by hundredths.
_SHARPNESS = 50


class Head(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.project = nn.Linear(shape.width, 3 * shape.hidden)
        self.calibrations, self.incidences, self.propagations = (
            nn.ModuleList(kind(shape) for _ in range(shape.layers))
            for kind in (Calibration, SoftIncidence, Propagation)
        )
        self.line_graph, self.cred = LineGraph(shape), Cred(shape)
        self.similarity = Similarity(shape.width) if shape.similarity else None

    def forward(self, vectors: Tensor, kinds: Tensor, incidence: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits of real and fake, the frames' and the hyperedges' weights, and each membership's share."""
        shape, kinds = self.shape, (kinds[:, :, None] == torch.arange(3, device=kinds.device)).float()
        is_text, is_frame = kinds[:, :, 0] + kinds[:, :, 1], kinds[:, :, 2]
        # One projection for each kind of node.
        projected = self.project(vectors).reshape(vectors.shape[0], -1, 3, shape.hidden)
        nodes = (projected * kinds[:, :, :, None]).sum(2)
        for calibrate, weigh, propagate in zip(self.calibrations, self.incidences, self.propagations, strict=True):
            nodes = calibrate(nodes, is_text, is_frame) if shape.calibration else nodes
            soft = weigh(nodes, incidence) if shape.soft_incidence else evenly(incidence, 1)
            nodes, edges, attention = propagate(nodes, kinds, soft)
        prior = self.similarity.frame_scores(vectors) if self.similarity else 0 * is_frame
        is_edge = (incidence.sum(1) > 0).float()
        logits, of_frames, of_edges = self.cred(nodes, kinds, self.line_graph(edges, soft), is_edge, prior)
        if self.similarity:
            cosines = self.similarity.cosines(vectors, is_frame, of_frames)
            logits = logits + _as_logits(self.similarity.mix(cosines))
            if shape.plain_stills:
                is_still = is_frame.sum(1, keepdim=True) == 1
                logits = torch.where(is_still, _as_logits(self.similarity.plain(cosines[:, :1])), logits)
        return logits, of_frames, of_edges, soft * attention


def _as_logits(lean: Tensor) -> Tensor:
    return torch.cat([-lean, lean], 1) / 2
