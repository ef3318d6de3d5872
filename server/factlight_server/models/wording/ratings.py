"""What a fact-checker's rating means, such as "Pants on Fire" or "This isn't correct". Training shares the features."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from factlight_server.models.wording.detector import SHIPPED
from factlight_server.text.ngrams import Counts, hashed_counts, words_and_pairs

RatingMeaning = Literal[
    "false",
    "true",
    "misleading",
    "missing_context",
    "miscaptioned",
    "satire",
    "mixed",
    "unproven",
    "outdated",
    "unknown",
]

FILE = "ratings.npz"
SURE_FROM = 0.6
_CLAUSE_END = re.compile(r"[.;:!?](?:\s|$)|\s[-\N{EN DASH}\N{EM DASH}]\s")
_NEGATIONS = frozenset(["not", "no", "never", "nao", "non", "nicht", "pas", "niet", "nie", "tidak", "inte", "ikke"])
_MAX_WORDS = 24
_LETTERS = 5


def rating_words(text: str) -> list[str]:
    plain = "".join(
        letter for letter in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(letter)
    )
    return re.findall(r"[^\W_]+", re.sub(r"n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", " not", plain))[:_MAX_WORDS]


def rating_counts(text: str) -> Counts:
    """Words, pairs and beginnings. A word after a negation is another word, so "not true" shares none with "true"."""
    words, mark = [], ""
    for word in rating_words(text):
        words.append(mark + word)
        mark = "!" if word in _NEGATIONS else mark
    return hashed_counts([*words_and_pairs(["^", *words, "$"])[1:], *(f"{word[: _LETTERS + 1]}~" for word in words)])


class RatingModel(NamedTuple):
    meanings: list[RatingMeaning]
    # The hash buckets seen in training, in order, and a row of weights for each.
    buckets: NDArray[np.int64]
    weights: NDArray[np.float32]

    def meaning(self, rating: str) -> RatingMeaning:
        """A verdict comes first and its reasons after, so the first of two clauses that is understood decides."""
        clauses = [clause for clause in _CLAUSE_END.split(rating) if rating_words(clause)][:2]
        return next((meaning for meaning in map(self._of_clause, clauses) if meaning != "unknown"), "unknown")

    def _of_clause(self, clause: str) -> RatingMeaning:
        counts = rating_counts(clause)
        at = np.searchsorted(self.buckets, counts.buckets).clip(max=len(self.buckets) - 1)
        # Words never seen count in the length, so they make the model less sure.
        values = (self.buckets[at] == counts.buckets) / np.sqrt(len(at))
        odds = np.exp(values @ self.weights[at])
        return self.meanings[int(odds.argmax())] if odds.max() >= SURE_FROM * odds.sum() else "unknown"

    def save(self, folder: Path) -> None:
        weights = self.weights.astype(np.float16)
        np.savez_compressed(folder / FILE, meanings=self.meanings, buckets=self.buckets, weights=weights)


@cache
def rating_model(folder: Path = SHIPPED) -> RatingModel:
    with np.load(folder / FILE) as stored:
        return RatingModel(stored["meanings"].tolist(), stored["buckets"], stored["weights"].astype(np.float32))


@lru_cache(maxsize=4096)
def meaning_of(rating: str) -> RatingMeaning:
    return rating_model().meaning(rating)
