"""H-Forge (HyperClaim Eq. 2-6): the sparse hypergraph over a title, other text and frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factlight_server.models.session import Floats
from factlight_server.models.video_design import Forge

CLAIM, EVIDENCE, FRAME = range(3)
Indexes = NDArray[np.int64]


class Hypergraph(NamedTuple):
    # Each node's row among the vectors of the title, then of each other text, then of the frames.
    rows: Indexes
    kinds: Indexes
    # Nodes by hyperedges: the claim's, each text's, the temporal ones, and then the cross-modal ones.
    incidence: Floats
    # The text node of each cross-modal hyperedge.
    anchors: Indexes


def forge(texts: Sequence[Floats], frames: Floats, design: Forge) -> Hypergraph:
    """`texts` has the title first. Each starts with its sentence vector."""
    rows: list[int] = []
    edges: list[Sequence[int]] = []
    start = 0
    for number, vectors in enumerate(texts):
        # A title without a token still needs a node.
        own = range(start + (not design.sentence_nodes and len(vectors) > 1), start + len(vectors))
        if number == 0 or design.uses_evidence:
            edges.append(range(len(rows), len(rows) + len(own)))
            rows += own
        start += len(vectors)
    frames = frames if design.uses_frames else frames[:0]
    claims, first_frame = len(edges[0]), len(rows)
    kinds = np.repeat([CLAIM, EVIDENCE, FRAME], [claims, first_frame - claims, len(frames)])

    anchors = np.zeros(0, np.int64)
    if len(frames):
        window = min(design.window, len(frames))
        edges += [range(first_frame + at, first_frame + at + window) for at in range(len(frames) - window + 1)]
        similarity = np.concatenate(texts)[rows] @ frames.T
        anchors = choose_anchors(similarity, claims, design)
        best_frames = np.argsort(-similarity[anchors], kind="stable")[:, : design.frames_per_anchor]
        edges += [[int(anchor), *(first_frame + best)] for anchor, best in zip(anchors, best_frames, strict=True)]
    incidence = np.zeros((len(kinds), len(edges)), np.float32)
    for number, members in enumerate(edges):
        incidence[list(members), number] = 1
    return Hypergraph(np.array([*rows, *range(start, start + len(frames))]), kinds, incidence, anchors)


def best_and_margin(similarity: Floats) -> tuple[Floats, Floats | None]:
    """For each text node. One frame has no margin."""
    ranked = np.sort(similarity)
    return ranked[:, -1], ranked[:, -1] - ranked[:, -2] if ranked.shape[1] > 1 else None


def choose_anchors(similarity: Floats, claims: int, design: Forge) -> Indexes:
    """The confidence filter, then the source budget. The first `claims` rows are the claim's."""
    rank, margin = best_and_margin(similarity)
    kept = rank >= design.least_similarity
    if margin is not None:
        kept &= margin >= design.least_margin
        rank = rank + np.float32(design.margin_weight) * margin
    order = np.argsort(-rank, kind="stable")
    order = order[kept[order]]
    of_claim = order[order < claims][: round(design.anchors * design.claim_share)]
    return np.concatenate([of_claim, order[order >= claims][: design.anchors - len(of_claim)]])
