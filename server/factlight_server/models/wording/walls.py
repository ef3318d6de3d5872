"""Whether a sentence is a site's notice to its visitor, and of which kind."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factlight_server.models.wording.detector import SHIPPED, wording_counts

ARTICLE = "article"
_FILE = "walls.npz"


class WallModel(NamedTuple):
    kinds: list[str]
    # The hash buckets seen in training, in order, and a row of weights for each.
    buckets: NDArray[np.int64]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    def chances(self, sentence: str) -> dict[str, float]:
        counts = wording_counts(sentence)
        at = np.searchsorted(self.buckets, counts.buckets).clip(max=len(self.buckets) - 1)
        values = (self.buckets[at] == counts.buckets) * counts.damped / (np.linalg.norm(counts.damped) or 1)
        odds = np.exp(values @ self.weights[at] + self.bias)
        return dict(zip(self.kinds, (odds / odds.sum()).tolist(), strict=True))

    def save(self, folder: Path) -> None:
        weights = self.weights.astype(np.float16)
        np.savez_compressed(folder / _FILE, kinds=self.kinds, buckets=self.buckets, weights=weights, bias=self.bias)


@cache
def wall_model(folder: Path = SHIPPED) -> WallModel:
    with np.load(folder / _FILE) as stored:
        weights = stored["weights"].astype(np.float32)
        return WallModel(stored["kinds"].tolist(), stored["buckets"], weights, stored["bias"])
