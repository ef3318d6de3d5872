"""`hypergraph.onnx`: H-Forge as a graph. It gives the head's inputs, as `stages.video.hypergraph.forge` does."""

import numpy as np
from onnx import TensorProto

from factlight_export.graphs.writer import Graph
from factlight_server.models.video_design import Forge
from factlight_server.stages.video.hypergraph import FRAME


def hypergraph(graph: Graph, design: Forge) -> None:
    """`places` has each text vector's text, of which the title is 0, and its place in that text."""
    node = graph.node
    texts, frames = (graph.input(name, TensorProto.FLOAT, [name, "width"]) for name in ("texts", "frames"))
    places = graph.input("places", TensorProto.INT64, ["texts", 2])
    text, place = (node("Gather", places, column, axis=1) for column in (0, 1))
    is_read = node("LessOrEqual", text, np.iinfo(np.int64).max if design.uses_evidence else 0)
    kept = node("And", is_read, node("GreaterOrEqual", place, int(not design.sentence_nodes)))
    texts, text = (node("Compress", one, kept, axis=0) for one in (texts, text))
    frames = frames if design.uses_frames else node("Slice", frames, [0], [0], [0])
    kinds = node("Concat", node("Min", text, 1), node("Expand", FRAME, node("Shape", frames, end=1)), axis=0)

    # Each block has a row for each hyperedge, and a column for each node.
    nodes, first_frame = node("Range", 0, _count(graph, kinds), 1), _count(graph, text)
    text_of_node = node("Concat", text, node("Expand", -1, node("Shape", frames, end=1)), axis=0)
    edges = [node("Equal", node("Unsqueeze", node("Unique", text), [1]), text_of_node)]
    if design.uses_frames:
        window = node("Min", _count(graph, frames), design.window)
        starts = node("Range", first_frame, node("Sub", node("Add", _count(graph, kinds), 1), window), 1)
        after_start = node("Sub", nodes, node("Unsqueeze", starts, [1]))
        edges.append(node("And", node("GreaterOrEqual", after_start, 0), node("Less", after_start, window)))
        members = _cross_modal(graph, node("MatMul", texts, node("Transpose", frames)), text, design)
        edges.append(node("ReduceMax", node("Equal", node("Unsqueeze", members, [2]), nodes), [1], keepdims=0))
    graph.output("vectors", node("Unsqueeze", node("Concat", texts, frames, axis=0), [0]))
    graph.name_output("kinds", node("Unsqueeze", kinds, [0]), None, TensorProto.INT64)
    graph.output("incidence", node("Unsqueeze", node("Transpose", node("Concat", *edges, axis=0)), [0]))


def _cross_modal(graph: Graph, similarity: str, text: str, design: Forge) -> str:
    """A row for each anchor: its node, and those of its best frames."""
    node, frames = graph.node, graph.node("Shape", similarity, start=1)
    ranked, by_rank = graph.nodes(2, "TopK", similarity, frames)
    best = node("Gather", ranked, 0, axis=1)
    margin = node("Sub", best, node("Gather", ranked, node("Squeeze", node("Min", node("Sub", frames, 1), 1)), axis=1))
    is_clear = node("Or", node("GreaterOrEqual", margin, np.float32(design.least_margin)), node("Equal", frames, 1))
    passes = node("And", node("GreaterOrEqual", best, np.float32(design.least_similarity)), is_clear)
    rank = node("Add", best, node("Mul", margin, np.float32(design.margin_weight)))
    _, order = graph.nodes(2, "TopK", rank, node("Shape", rank))

    def first(most: str | list[int], wanted: str) -> str:
        in_order = node("Gather", node("And", passes, wanted), order)
        return node("Slice", node("Compress", order, in_order, axis=0), [0], most)

    of_title = node("Equal", text, 0)
    of_claim = first([round(design.anchors * design.claim_share)], of_title)
    others = first(node("Sub", design.anchors, node("Shape", of_claim)), node("Not", of_title))
    anchors = node("Concat", of_claim, others, axis=0)
    own_frames = node("Gather", node("Slice", by_rank, [0], [design.frames_per_anchor], [1]), anchors)
    return node("Concat", node("Unsqueeze", anchors, [1]), node("Add", own_frames, _count(graph, text)), axis=1)


def _count(graph: Graph, rows: str) -> str:
    return graph.node("Squeeze", graph.node("Shape", rows, end=1))
