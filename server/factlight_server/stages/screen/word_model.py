"""A linear model of words and word pairs, whose score is added to the transformer's.

It reads further into the article at almost no cost, and makes other mistakes than the transformer does.
"""

import re
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from factlight_server.errors import InvalidInput
from factlight_server.models.session import Floats
from factlight_server.stages.screen.text import nameless_text
from factlight_server.text.ngrams import Counts, hashed_counts, linear_margin, words_and_pairs

FILE = "words.npz"
_TOKEN = re.compile(r'\w+|[!?"]')


def word_counts(title: str, text: str) -> Counts:
    """Training and serving share this."""
    return hashed_counts(words_and_pairs(_TOKEN.findall(nameless_text(title, text).lower())))


class WordModel(NamedTuple):
    rarity: Floats
    weights: Floats

    def margin(self, title: str, text: str) -> float:
        return linear_margin(word_counts(title, text), self.rarity, self.weights)

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / FILE, rarity=self.rarity.astype(np.float16), weights=self.weights.astype(np.float16)
        )


@cache
def word_model_in(folder: Path) -> WordModel:
    try:
        with (folder / FILE).open("rb") as file, np.load(file) as stored:
            return WordModel(stored["rarity"].astype(np.float32), stored["weights"].astype(np.float32))
    except (OSError, ValueError, EOFError, KeyError, BadZipFile, zlib.error) as error:
        raise InvalidInput(f"{folder} cannot be loaded; delete it and build it again: {error}") from error
