"""Linear models of hashed n-grams, which need no session and no download. Training and serving share this."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BUCKETS = 2**18


class Counts(NamedTuple):
    """The hash buckets that a text fills, and the damped count in each."""

    buckets: NDArray[np.int64]
    damped: NDArray[np.float32]


def words_and_pairs(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def hashed_counts(terms: Iterable[str]) -> Counts:
    hashes = [zlib.crc32(term.encode()) % BUCKETS for term in terms]
    buckets, counts = np.unique(np.array(hashes, dtype=np.int64), return_counts=True)
    return Counts(buckets, (1 + np.log(counts)).astype(np.float32))


def linear_margin(counts: Counts, rarity: NDArray[np.float32], weights: NDArray[np.float32]) -> float:
    values = counts.damped * rarity[counts.buckets]
    return float(values @ weights[counts.buckets] / np.linalg.norm(values)) if values.any() else 0.0
