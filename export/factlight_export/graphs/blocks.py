"""Matrix products with weights of 4 or 8 bits, and a scale for each block of weights and of inputs."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from factlight_export.graphs.writer import MICROSOFT, Graph
from factlight_server.models.session import Floats

_ROWS_AT_ONCE = 4096
# Multiplies in int8, which is several times as fast as in floats.
_ACCURACY_LEVEL = 4


def quantise(weights: Any, bits: int, block: int) -> tuple[Any, Floats]:
    """Each block of a row gets one scale, signed so that its largest weight takes the one extra negative level."""
    padded = np.pad(weights.astype(np.float32), ((0, 0), (0, -weights.shape[1] % block)))
    blocks, middle = padded.reshape(len(weights), -1, block), 2 ** (bits - 1)
    scales = np.take_along_axis(blocks, np.abs(blocks).argmax(2, keepdims=True), 2) / -middle
    levels = np.rint(blocks / np.where(scales, scales, 1)).clip(-middle, middle - 1)
    # With the levels chosen, least squares gives a better scale.
    scales = np.einsum("rbw,rbw->rb", blocks, levels) / np.einsum("rbw,rbw->rb", levels, levels).clip(1)
    stored = (levels + middle).astype(np.uint8)
    return stored[..., 0::2] | stored[..., 1::2] << 4 if bits == 4 else stored, scales


def multiply_in_blocks(graph: Graph, states: str, matrices: Iterable[Any], bits: int, block: int) -> str:
    """By the matrices, side by side."""
    parts, width = [], 0
    for matrix in matrices:
        width = matrix.shape[1]
        parts += [quantise(matrix[at : at + _ROWS_AT_ONCE], bits, block) for at in range(0, len(matrix), _ROWS_AT_ONCE)]
    levels, scales = (np.concatenate(part) for part in zip(*parts, strict=True))
    shape = {"N": len(scales), "K": width, "bits": bits, "block_size": block}
    return graph.node("MatMulNBits", states, levels, scales, domain=MICROSOFT, accuracy_level=_ACCURACY_LEVEL, **shape)
