"""How far a served model is from its trained form."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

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


def probability_gap(served: Floats, trained: Floats) -> float:
    """Of two arrays of logits, the most that any label's probability differs."""
    return float(np.abs(softmax(served, axis=-1) - softmax(trained, axis=-1)).max())
