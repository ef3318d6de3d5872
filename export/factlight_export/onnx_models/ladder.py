"""Chooses a model's precision: the coarsest that agrees with torch."""

import sys
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factlight_export.graphs.layers import FP16, FP32, INT8, INT8_BLOCKS
from factlight_export.onnx_models.parity import Gap
from factlight_server.errors import UserError
from factlight_server.models.manifest import Manifest, write_manifest

AUTO = "auto"
# A precision that is asked for by name may miss the usual bounds, but not by so much that it is another model.
_MEAN_OF_A_NAMED_PRECISION = 0.05


class Ladder(msgspec.Struct, frozen=True):
    precisions: tuple[str, ...] = (INT8, INT8_BLOCKS, FP32)
    worst: float = 0.05
    mean: float = 0.01
    # A shipped model's own bounds have been measured, and a user's have not.
    is_measured: bool = False

    def allows(self, gap: Gap) -> bool:
        return gap.worst <= self.worst and gap.mean <= self.mean

    def descend(self, manifest: Manifest, folder: Path, attempt: Callable[[str], Gap]) -> None:
        """`attempt` writes the model to `folder` in one precision, and measures it. The first that passes stays."""
        for precision in self.precisions:
            manifest = replace(manifest, precision=precision)
            write_manifest(folder, manifest)
            gap = attempt(precision)
            print(f"  {precision} differs from torch by {gap}", file=sys.stderr)
            if self.allows(gap):
                break
        else:
            raise UserError(
                f"Parity check failed: {precision} differs from torch by {gap}. "
                f"Allowed are {self.worst:g} at worst and {self.mean:g} on average."
            )
        if not (self.is_measured or WHOLE_LADDER.allows(gap)):
            print("  That is more than is usually allowed. See what it costs with `factlight eval`.", file=sys.stderr)
        figures = {"parity_gap": gap.worst, "parity_mean_gap": gap.mean, "parity_inputs": gap.inputs}
        write_manifest(folder, manifest.with_figures(**figures))


WHOLE_LADDER = Ladder()


def ladder_from(first: str, gaps: tuple[float, float] | None = None) -> Ladder:
    rungs = (FP16, FP32) if first == FP16 else WHOLE_LADDER.precisions
    ladder = Ladder(rungs[rungs.index(first) :])
    return replace(ladder, worst=gaps[0], mean=gaps[1], is_measured=True) if gaps else ladder


def ladder_for(precision: str, tolerance: float | None) -> Ladder:
    """What `--precision` and `--tolerance` ask for."""
    ladder = WHOLE_LADDER if precision == AUTO else Ladder((precision,), worst=1, mean=_MEAN_OF_A_NAMED_PRECISION)
    return ladder if tolerance is None else replace(ladder, worst=tolerance, mean=tolerance)
