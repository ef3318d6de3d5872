"""Trains the model that reads fact-checkers' ratings."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from factlight_server.models.wording.ratings import RatingModel, rating_buckets, rating_words

_EXAMPLES = Path(__file__).parent / "examples" / "ratings.toml"
_LANGUAGES = _EXAMPLES.with_name("ratings.languages.toml")
# Weak, because a rating that was seen in training has to be known for sure.
_INVERSE_PENALTY = 300


def rating_examples() -> dict[str, str]:
    """Each rating and its meaning. Adjectives are also put into sentences, as they are and negated."""
    written = tomllib.loads(_EXAMPLES.read_text(encoding="utf-8"))
    frames = written.pop("frames")
    examples: dict[str, str] = {}
    languages = tomllib.loads(_LANGUAGES.read_text(encoding="utf-8")).values()
    for meaning, group in written.items():
        for language in languages:
            examples |= _in_frames(_listed(language, meaning), language, meaning, group)
        examples |= _in_frames(_listed(group, "adjectives"), frames, meaning, group)
    return examples | {rating: meaning for meaning, group in written.items() for rating in _listed(group, "ratings")}


def _in_frames(adjectives: list[str], frames: dict[str, Any], meaning: str, group: dict[str, Any]) -> dict[str, str]:
    meanings = {"plain": meaning} | {kind: group[kind] for kind in ("negated", "hedged") if kind in group}
    return {
        frame.format(adjective): meant
        for adjective in adjectives
        for kind, meant in meanings.items()
        for frame in _listed(frames, kind)
    }


def _listed(group: dict[str, Any], key: str) -> list[str]:
    return [entry.strip() for entry in group.get(key, "").split("|") if entry.strip()]


def fit_ratings(examples: dict[str, str]) -> RatingModel:
    rows = [rating_buckets(rating) for rating in examples]
    buckets, columns = np.unique(np.concatenate(rows), return_inverse=True)
    present = csr_matrix((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])))
    learner = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, class_weight="balanced", max_iter=2000)
    learner.fit(normalize(present), list(examples.values()))
    true_words = frozenset(word for rating in examples if examples[rating] == "true" for word in rating_words(rating))
    return RatingModel(learner.classes_.tolist(), buckets, learner.coef_.T.astype(np.float32), true_words)
