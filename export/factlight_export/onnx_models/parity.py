"""How far a served model is from its trained form."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from factlight_export.graphs.layers import Spreads
from factlight_server.models.session import Floats

PROBES = 256


class Gap(NamedTuple):
    worst: float
    mean: float
    inputs: int

    @classmethod
    def of(cls, differences: ArrayLike, inputs: int) -> "Gap":
        sizes = np.abs(differences)
        return cls(float(sizes.max()), float(sizes.mean()), inputs)

    def __str__(self) -> str:
        return f"{self.worst:.2g} at worst and {self.mean:.2g} on average, over {self.inputs} inputs"


class Reference(NamedTuple):
    """What torch gave for the probes. Those of the shipped models are kept, so that a build needs no torch."""

    expected: Floats
    spreads: Spreads

    def gap_of(self, found: Floats, inputs: int, starts: ArrayLike | None = None) -> Gap:
        """With `starts`, an input has the rows from there on, and counts by its worst figure."""
        if found.shape != self.expected.shape:
            return Gap(np.inf, np.inf, inputs)
        sizes = np.abs(found - self.expected)
        return Gap.of(sizes if starts is None else np.maximum.reduceat(sizes.max(1), np.asarray(starts)), inputs)

    def save(self, file: Path) -> None:
        tables = {"expected": self.expected, **self.spreads}
        np.savez_compressed(file, allow_pickle=False, **{name: one.astype(np.float16) for name, one in tables.items()})

    @classmethod
    def read(cls, file: Path) -> "Reference":
        with np.load(file) as stored:
            tables = {name: stored[name].astype(np.float32) for name in stored}
        return cls(tables.pop("expected"), tables)
