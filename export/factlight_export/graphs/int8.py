"""Matrix products in int8 that stay close to those in floats.

A few channels and tokens are huge, and one scale for all would round the rest to nothing. So each channel's mean moves
into the bias, and part of its spread into the weights, as in SmoothQuant. Then each token gets a scale of its own.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from factlight_export.graphs.weights import same_everywhere
from factlight_export.graphs.writer import MICROSOFT, Graph
from factlight_server.models.session import Floats

_WEIGHT_LEVELS = 127
# The level that stands for nil. What comes out of a GELU is seldom far below it.
_ZERO, _ZERO_AFTER_GELU = 128, 48
_SMOOTHING = 0.45
_LEAST_SPREAD = 0.5
_TINY = 1e-5


def multiply_in_int8(
    graph: Graph, states: str, matrices: Sequence[Floats], spreads: Floats, *, after_gelu: bool
) -> Iterator[tuple[str, Floats]]:
    """For each matrix the product, and what has to be added to it."""
    node, (mean, spread), zero = graph.node, spreads, _ZERO_AFTER_GELU if after_gelu else _ZERO
    reach = np.sqrt(np.mean(np.square(np.concatenate(matrices)), 0)).clip(_TINY)
    moved = (spread.clip(_LEAST_SPREAD * np.median(spread) + _TINY) / reach) ** _SMOOTHING
    states = node("Mul", node("Sub", states, mean), 1 / moved)
    above = node("Mul", node("ReduceMax", states, [-1]), np.float32(1 / (255 - zero)))
    below = node("Mul", node("ReduceMin", states, [-1]), np.float32(-1 / zero))
    step, one = node("Max", above, below, np.float32(_TINY**2)), np.float32(1)
    rounded = node("QuantizeLinear", node("Mul", states, node("Reciprocal", step)), one, np.uint8(zero))
    for matrix in matrices:
        smoothed = matrix * moved
        steps = _reach_in_pairs(smoothed).clip(_TINY) / np.float32(_WEIGHT_LEVELS)
        levels = np.rint(smoothed.T / steps).astype(np.int8)
        product = node("MatMulIntegerToFloat", rounded, levels, one, steps, np.uint8(zero), domain=MICROSOFT)
        yield node("Mul", product, step), same_everywhere(matrix, mean)


def _reach_in_pairs(matrix: Floats) -> Floats:
    """For each row, the most that one weight or two neighbours come to.

    x86 processors without VNNI add each two products in 16 bits, and a model folder may be copied to one.
    """
    sums = np.add.reduceat(matrix, np.arange(0, matrix.shape[1], 2), axis=1)
    reach: Floats = np.maximum(np.abs(matrix).max(1), np.abs(sums).max(1))
    return reach
