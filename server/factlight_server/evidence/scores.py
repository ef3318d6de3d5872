"""The four scores of a passage and their weighted sum (AMPEND-LS Eq. 1-4)."""

import math
from collections.abc import Sequence
from datetime import date
from statistics import mean, median

import numpy as np
from rank_bm25 import BM25Okapi

from factlight import Scores, Source
from factlight_server.evidence.words import terms
from factlight_server.runtime.session import Floats

# The paper gives no weights. Who says it counts most; a date counts least, as most pages lack one.
_WEIGHTS = Scores(lexical=0.2, semantic=0.3, credibility=0.4, temporal=0.1)
_CREDIBILITY = {"high": 0.9, "medium": 0.7, "unknown": 0.5, "low": 0.3, "satire": 0.3}
_TEMPORAL_FLOOR = 0.2


class _Bm25(BM25Okapi):
    """With Lucene's IDF. Okapi's own is zero or negative for a word that most of a few documents share."""

    def _calc_idf(self, counts: dict[str, int]) -> None:
        self.idf = {
            word: math.log(1 + (self.corpus_size - count + 0.5) / (count + 0.5)) for word, count in counts.items()
        }


def lexical_scores(claim: str, passages: Sequence[str]) -> list[float]:
    """BM25, as a share of the best passage's score, times the share of the claim's terms which that one has."""
    query, corpus = sorted(set(terms(claim))), [terms(passage) for passage in passages]
    if not any(corpus):
        return [0.0] * len(passages)
    scores = _Bm25(corpus).get_scores(query)
    if not scores.any():
        return [0.0] * len(passages)
    covered = len(set(query) & set(corpus[scores.argmax()])) / len(query)
    return [float(score) for score in scores / scores.max() * covered]


def bert_score(claim: Floats, passage: Floats) -> float:
    """BERTScore F1 of two texts' token vectors. The first and last tokens can be matched but are not scored."""
    claim, passage = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True) for vectors in (claim, passage))
    if min(len(claim), len(passage)) <= 2:
        return 0.0
    # Not `@`: the BLAS threads that it wakes go on spinning, and take the cores from the models.
    cosines = np.einsum("cv,pv->cp", claim, passage)
    recall, precision = cosines[1:-1].max(axis=1).mean(), cosines[:, 1:-1].max(axis=0).mean()
    return float(2 * precision * recall / (precision + recall)) if min(precision, recall) > 0 else 0.0


def meaning(token_vectors: Floats) -> Floats:
    """The text's vector, of length 1."""
    pooled: Floats = token_vectors.mean(axis=0)
    return pooled / np.float32(np.linalg.norm(pooled))


def credibility(source: Source | None) -> float:
    """Where lists disagree, the mean of what they say."""
    if source and source.rating == "disputed":
        return round(mean(_CREDIBILITY[rated.rating] for rated in source.ratings), 3)
    return _CREDIBILITY[source.rating if source else "unknown"]


def temporal_scores(dates: Sequence[date | None]) -> list[float]:
    days = [day.toordinal() for day in dates if day]
    middle = median(days) if days else 0
    return [max(_TEMPORAL_FLOOR, 1 - abs(day.toordinal() - middle) / 365) if day else 0.0 for day in dates]


def reliability(scores: Scores) -> float:
    return float(sum(getattr(scores, name) * getattr(_WEIGHTS, name) for name in Scores.__struct_fields__))
