"""A linear model of words and word pairs, whose score is added to the transformer's.

It reads further into the article at almost no cost, and makes other mistakes than the transformer does.
"""

import re
import zlib
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factlight_server.errors import InvalidInput
from factlight_server.runtime.session import Floats
from factlight_server.screen.text import nameless_text

FILE = "words.npz"
BUCKETS = 2**18
_TOKEN = re.compile(r'\w+|[!?"]')


def word_counts(title: str, text: str) -> tuple[NDArray[np.int64], Floats]:
    """The hash buckets that the text fills, and the damped count in each. Training and serving share this."""
    words = _TOKEN.findall(nameless_text(title, text).lower())
    hashes = [zlib.crc32(term.encode()) % BUCKETS for term in (*words, *map(" ".join, pairwise(words)))]
    buckets, counts = np.unique(np.array(hashes, dtype=np.int64), return_counts=True)
    return buckets, (1 + np.log(counts)).astype(np.float32)


class WordModel(NamedTuple):
    rarity: Floats
    weights: Floats

    def margin(self, title: str, text: str) -> float:
        buckets, counts = word_counts(title, text)
        values = counts * self.rarity[buckets]
        return float(values @ self.weights[buckets] / np.linalg.norm(values)) if values.any() else 0.0

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / FILE, rarity=self.rarity.astype(np.float16), weights=self.weights.astype(np.float16)
        )


@cache
def word_model_in(folder: Path) -> WordModel:
    try:
        with np.load(folder / FILE) as stored:
            return WordModel(stored["rarity"].astype(np.float32), stored["weights"].astype(np.float32))
    except (OSError, ValueError) as error:
        raise InvalidInput(f"{folder} cannot be loaded; delete it and build it again: {error}") from error
