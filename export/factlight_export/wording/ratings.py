"""Trains the model that reads fact-checkers' ratings."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from factlight_server.models.wording.ratings import RatingModel, rating_counts

_EXAMPLES = Path(__file__).parent / "examples" / "ratings.toml"
# Weak, because a rating that was seen in training has to be known for sure.
_INVERSE_PENALTY = 300


def rating_examples() -> dict[str, str]:
    """Each rating and its meaning. Adjectives are also put into sentences, as they are and negated."""
    written = tomllib.loads(_EXAMPLES.read_text(encoding="utf-8"))
    frames = written.pop("frames")
    examples: dict[str, str] = {}
    for meaning, group in written.items():
        for adjective in _listed(group, "adjectives"):
            examples |= {frame.format(adjective): meaning for frame in _listed(frames, "plain")}
            if "negated" in group:
                examples |= {frame.format(adjective): group["negated"] for frame in _listed(frames, "negated")}
            if "hedged" in group:
                examples |= {frame.format(adjective): group["hedged"] for frame in _listed(frames, "hedged")}
    return examples | {rating: meaning for meaning, group in written.items() for rating in _listed(group, "ratings")}


def _listed(group: dict[str, Any], key: str) -> list[str]:
    return [entry.strip() for entry in group.get(key, "").split("|") if entry.strip()]


def fit_ratings(examples: dict[str, str]) -> RatingModel:
    rows = [rating_counts(rating).buckets for rating in examples]
    buckets, columns = np.unique(np.concatenate(rows), return_inverse=True)
    present = csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])))
    learner = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, class_weight="balanced", max_iter=2000)
    learner.fit(normalize(present), list(examples.values()))
    return RatingModel(learner.classes_.tolist(), buckets, learner.coef_.T.astype(np.float32))
