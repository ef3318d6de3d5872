"""Aether (HyperClaim Eq. 7-10). Tensors are dense and padded: batch, then nodes, then hyperedges."""

import torch
from torch import Tensor, nn

from factlight_export.video.recipe import Shape

_TINY = 1e-8


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    """Zeros where the mask allows nothing."""
    return torch.softmax(scores.masked_fill(mask == 0, -1e9), dim) * mask


def evenly(mask: Tensor, dim: int) -> Tensor:
    return mask / mask.sum(dim, keepdim=True).clamp(min=_TINY)


class Calibration(nn.Module):
    """Eq. 7: one affinity matrix, read along frames for the text and along the text for the frames."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.text, self.frame, self.value = (nn.Linear(shape.hidden, shape.hidden) for _ in range(3))
        self.norm = nn.LayerNorm(shape.hidden)

    def forward(self, nodes: Tensor, is_text: Tensor, is_frame: Tensor) -> Tensor:
        shape, pairs = self.shape, is_text[:, :, None] * is_frame[:, None]
        affinity = (
            self.text(nodes)
            @ self.frame(nodes).transpose(1, 2)
            / (shape.hidden**0.5 * shape.calibration_temperature)
            * pairs
        )
        across = pairs + pairs.transpose(1, 2)
        attention = masked_softmax(affinity + affinity.transpose(1, 2), across, 2)
        mixed = (1 - shape.calibration_uniform) * attention + shape.calibration_uniform * evenly(across, 2)
        calibrated: Tensor = self.norm(nodes + shape.calibration_scale * mixed @ self.value(nodes))
        return calibrated


class SoftIncidence(nn.Module):
    """Eq. 8."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.query, self.key = (nn.Linear(shape.hidden, shape.hidden, bias=False) for _ in range(2))

    def forward(self, nodes: Tensor, incidence: Tensor) -> Tensor:
        uniform = evenly(incidence, 1)
        scores = (
            self.key(nodes)
            @ self.query(uniform.transpose(1, 2) @ nodes).transpose(1, 2)
            / self.shape.incidence_temperature
        )
        share = self.shape.incidence_uniform
        return (1 - share) * masked_softmax(scores, incidence, 1) + share * uniform


class Propagation(nn.Module):
    """Nodes to hyperedges by attention over the means of each kind of member, and back by Eq. 9."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.group_score = nn.Linear(shape.hidden, 1)
        self.query, self.key, self.value, self.out = (nn.Linear(shape.hidden, shape.hidden) for _ in range(4))
        self.norm, self.dropout = nn.LayerNorm(shape.hidden), nn.Dropout(shape.dropout)

    def forward(self, nodes: Tensor, kinds: Tensor, soft: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The nodes, the hyperedges, and each node's attention to its hyperedges. `kinds` is one-hot."""
        members = soft.transpose(1, 2)[:, :, None] * kinds.transpose(1, 2)[:, None]
        groups = evenly(members, 3) @ nodes[:, None]
        present = (members.sum(3, keepdim=True) > 0).float()
        edges = (masked_softmax(self.group_score(groups), present, 2) * groups).sum(2)

        query, key, value = self._heads(self.query(nodes)), self._heads(self.key(edges)), self._heads(self.value(edges))
        scores = (
            query @ key.transpose(2, 3) / (self.shape.hidden // self.shape.heads) ** 0.5
            + torch.log(soft + _TINY)[:, None]
        )
        attention = masked_softmax(scores, (soft > 0).float()[:, None], 3)
        message = self.out((attention @ value).transpose(1, 2).flatten(2))
        return self.dropout(self.norm(nodes + self.shape.residual * message)), edges, attention.mean(1)

    def _heads(self, states: Tensor) -> Tensor:
        heads = self.shape.heads
        return states.reshape(states.shape[0], -1, heads, self.shape.hidden // heads).transpose(1, 2)


class LineGraph(nn.Module):
    """Eq. 10, and one degree-normalised layer over it."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.project, self.norm = nn.Linear(shape.hidden, shape.hidden, bias=False), nn.LayerNorm(shape.hidden)

    def forward(self, edges: Tensor, soft: Tensor) -> Tensor:
        places = torch.arange(soft.shape[2], device=soft.device)
        overlap = soft.transpose(1, 2) @ soft * (places[:, None] != places)
        scale = overlap.sum(2).clamp(min=_TINY).rsqrt()
        neighbours = scale[:, :, None] * overlap * scale[:, None] @ edges
        refined: Tensor = self.norm(edges + torch.relu(self.project(neighbours)))
        return refined
