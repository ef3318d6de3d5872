"""How well passages match a claim's words (AMPEND-LS Eq. 1)."""

import math
from collections.abc import Callable, Sequence

from rank_bm25 import BM25Okapi

from factlight_server.text.words import terms


class _Bm25(BM25Okapi):
    """With Lucene's IDF. Okapi's own is zero or negative for a word that most of a few documents share."""

    def _calc_idf(self, counts: dict[str, int]) -> None:
        self.idf = {
            word: math.log(1 + (self.corpus_size - count + 0.5) / (count + 0.5)) for word, count in counts.items()
        }


def lexical_scores(claim: str, passages: Sequence[str], terms: Callable[[str], list[str]] = terms) -> list[float]:
    """BM25, as a share of the best passage's score, times the share of the claim's terms which that one has."""
    query, corpus = sorted(set(terms(claim))), [terms(passage) for passage in passages]
    if not any(corpus):
        return [0.0] * len(passages)
    scores = _Bm25(corpus).get_scores(query)
    if not scores.any():
        return [0.0] * len(passages)
    covered = len(set(query) & set(corpus[scores.argmax()])) / len(query)
    return [float(score) for score in scores / scores.max() * covered]
