"""Fits one detector, and takes its threshold from cross-validation."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from factlight_export.ngram_features import texts_per_bucket, tf_idf
from factlight_server.models.wording.detector import Detector, wording_counts
from factlight_server.text.ngrams import BUCKETS, Counts, linear_margin

_FOLDS = 5
# A term that no written example has gets a weight only if it is this common, which keeps the files small.
_MIN_ORDINARY_TEXTS = 25
_ORDINARY_WEIGHT = 0.3
_HARD_WEIGHT = 2
_SMOOTHING = 2


class Example(NamedTuple):
    text: str
    positive: bool
    written: bool
    # Examples made from one line or one article stay in one fold.
    origin: str
    # Lent by another detector: it teaches vocabulary, and sets no threshold or figure.
    borrowed: bool = False


class Recipe(NamedTuple):
    # The shares of ordinary texts and of written hard negatives on which the detector may fire.
    ordinary_false_alarms: float
    hard_false_alarms: float
    # Whether terms that tell the written positives from the hard negatives are made cheaper to weight.
    favours_contrast: bool


def fit_detector(examples: Sequence[Example], recipe: Recipe) -> tuple[Detector, dict[str, float]]:
    """The detector, and its cross-validated figures."""
    counts = [wording_counts(example.text) for example in examples]
    positive, written, own = np.array([(one.positive, one.written, not one.borrowed) for one in examples]).T
    folds = np.array([zlib.crc32(example.origin.encode()) % _FOLDS for example in examples])
    margins = np.zeros(len(examples))
    for fold in range(_FOLDS):
        kept = np.flatnonzero(folds != fold)
        fitted = _fit([counts[at] for at in kept], positive[kept], written[kept], recipe)
        margins[folds == fold] = [linear_margin(counts[at], *fitted) for at in np.flatnonzero(folds == fold)]
    ordinary, hard = margins[~written], margins[~positive & written & own]
    threshold = float(
        max(np.quantile(ordinary, 1 - recipe.ordinary_false_alarms), np.quantile(hard, 1 - recipe.hard_false_alarms))
    )
    groups = {"recall": margins[positive & own], "ordinary_false_alarms": ordinary, "hard_false_alarms": hard}
    figures = {name: round(float(np.mean(group > threshold)), 4) for name, group in groups.items()}
    return Detector(*_fit(counts, positive, written, recipe), threshold), figures


def _fit(
    counts: Sequence[Counts], positive: NDArray[np.bool_], written: NDArray[np.bool_], recipe: Recipe
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    seen_in = texts_per_bucket(counts)
    in_positive, in_hard = (
        texts_per_bucket([counts[at] for at in np.flatnonzero(side).tolist()])
        for side in (positive, written & ~positive)
    )
    known = (seen_in >= _MIN_ORDINARY_TEXTS) | (in_positive + in_hard > 0)
    # Unknown terms still count towards a text's length, so that one telling word cannot decide a long text.
    # The root keeps common words such as "you", "this" and "not" in play: here they carry the meaning.
    rarity = np.sqrt(1 + np.log(len(counts) / (1 + np.where(known, seen_in, 0)))).astype(np.float32)
    scale = _contrast(in_positive[known], in_hard[known]) if recipe.favours_contrast else np.ones(known.sum())
    shares = np.select([positive, written], [1, _HARD_WEIGHT], _ORDINARY_WEIGHT)
    model = LogisticRegression(C=30, solver="liblinear", dual=True, max_iter=2000, random_state=0)
    model.fit(tf_idf(counts, rarity)[:, known].multiply(scale).tocsr(), positive, shares)
    weights = np.zeros(BUCKETS, np.float32)
    weights[known] = model.coef_[0] * scale
    return rarity, weights


def _contrast(in_positive: NDArray[np.int64], in_hard: NDArray[np.int64]) -> NDArray[np.float64]:
    """Grows with the naive Bayes log ratio, as in NBSVM."""
    one, other = ((side + _SMOOTHING) / (side + _SMOOTHING).sum() for side in (in_positive, in_hard))
    scale: NDArray[np.float64] = 0.15 + 0.6 * np.abs(np.log(one / other))
    return scale
