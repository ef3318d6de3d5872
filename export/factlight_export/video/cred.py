"""Cred (HyperClaim Eq. 11-14): pools the states, and reads the claim's agreement with the video."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from factlight_export.video.aether import evenly, masked_softmax
from factlight_export.video.recipe import Shape

# The paper does not give its k.
_TOP = 4


def pooled(weights: Tensor, states: Tensor) -> Tensor:
    return (weights[:, :, None] * states).sum(1)


def agreement(claim: Tensor, video: Tensor) -> Tensor:
    claim, video = normalize(claim, dim=1), normalize(video, dim=1)
    return torch.cat([(claim - video).abs(), claim * video], 1)


class Cred(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, hidden = shape, shape.hidden
        self.text_score, self.edge_score = nn.Linear(hidden, 1), nn.Linear(hidden, 1)
        self.query, self.key = nn.Linear(hidden, hidden), nn.Linear(hidden, hidden)
        self.verdict = nn.Linear(hidden, 2)
        joined = hidden * (5 if shape.discrepancy else 3)
        self.classifier = nn.Sequential(nn.Linear(joined, hidden), nn.GELU(), nn.Dropout(shape.dropout))
        if shape.similarity:
            for layer in (self.verdict, self.query):
                nn.init.zeros_(layer.weight)
                nn.init.zeros_(layer.bias)

    def forward(
        self, nodes: Tensor, kinds: Tensor, edges: Tensor, is_edge: Tensor, frame_prior: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, and the weights of the frames and of the hyperedges."""
        is_claim, is_evidence, is_frame = kinds[:, :, 0], kinds[:, :, 1], kinds[:, :, 2]
        claim = pooled(evenly(is_claim, 1), nodes)
        of_text = self.weights(self.text_score(nodes)[:, :, 0], is_claim + is_evidence)
        of_frames = self.weights((self.query(claim)[:, None] * self.key(nodes)).sum(2) + frame_prior, is_frame)
        of_edges = self.weights(self.edge_score(edges)[:, :, 0], is_edge)
        video = pooled(of_frames, nodes)
        parts = [pooled(of_text, nodes), video, pooled(of_edges, edges)]
        parts += [agreement(claim, video)] if self.shape.discrepancy else []
        return self.verdict(self.classifier(torch.cat(parts, 1))), of_frames, of_edges

    def weights(self, scores: Tensor, mask: Tensor) -> Tensor:
        if self.shape.pooling == "mean":
            return evenly(mask, 1)
        if self.shape.pooling == "top-k":
            # Counted, since a sample may have fewer than k, and ONNX's TopK would refuse it.
            higher = ((scores[:, None] > scores[:, :, None]) * mask[:, None]).sum(2)
            mask = mask * (higher < _TOP)
        return masked_softmax(scores / self.shape.readout_temperature, mask, 1)
