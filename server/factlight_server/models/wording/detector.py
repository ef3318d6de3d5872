"""A yes-or-no model of a short text. Training and serving share its features."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from factlight_server.text.letters import plain_letters
from factlight_server.text.ngrams import Counts, hashed_counts, linear_margin, words_and_pairs

SHIPPED = Path(__file__).parent / "weights"
DEBUNK_HEADLINE, DEBUNK_TEXT, PLANTED = "debunk_headline", "debunk_text", "planted"

# Quotation marks are left out, as each crawl has its own.
_TOKEN = re.compile(r"\w+|[!?:,<>|\[\]{}#=]")
_STEM_CHARS = 5


def wording_counts(text: str) -> Counts:
    """Words, their beginnings and pairs of those, so that "falsely claims" meets "false claim"."""
    words = _TOKEN.findall(unicodedata.normalize("NFKC", plain_letters(text)).lower())
    # The start is a word too: an order opens with its verb, and a report does not.
    stems = ["^", *(f"{word[:_STEM_CHARS]}~" for word in words)]
    return hashed_counts([*words, *words_and_pairs(stems)[1:]])


class Detector(NamedTuple):
    rarity: NDArray[np.float32]
    weights: NDArray[np.float32]
    threshold: float

    def lead(self, text: str) -> float:
        """How far past the threshold the text is, in log odds."""
        return linear_margin(wording_counts(text), self.rarity, self.weights) - self.threshold

    def fires(self, text: str) -> bool:
        return bool(text.strip()) and self.lead(text) > 0

    def save(self, folder: Path, name: str) -> None:
        rarity, weights = self.rarity.astype(np.float16), self.weights.astype(np.float16)
        np.savez_compressed(folder / f"{name}.npz", rarity=rarity, weights=weights, threshold=self.threshold)


@cache
def detector(name: str, folder: Path = SHIPPED) -> Detector:
    with np.load(folder / f"{name}.npz") as stored:
        rarity, weights = stored["rarity"].astype(np.float32), stored["weights"].astype(np.float32)
        return Detector(rarity, weights, float(stored["threshold"]))
