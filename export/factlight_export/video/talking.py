"""Tells footage of people talking, which fits any title, from footage of an event."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from factlight_export.video.datasets import Clip
from factlight_export.video.features import FeatureCache
from factlight_server.models.session import Floats

# Titles that describe such footage stand in for labels.
TALKING_TITLE = re.compile(
    r"\b(?:interview\w*|speech\w*|anchor\w*|reporters?|presenters?|news ?caster|podium|talk show|lectur\w+"
    r"|(?:talk|speak)\w* (?:\w+ )?(?:to|at|into) (?:the |a |an )?(?:camera|audience|crowd|microphone))\b",
    re.IGNORECASE,
)
_LEAST_CLIPS = 20
_MISSED_SHARE = 0.04


def fit_talking(clips: Sequence[Clip], cache: FeatureCache) -> tuple[Floats, float] | None:
    """A direction among the frames' vectors, and the score from which footage is talk. None for want of examples."""
    talks = np.array([bool(TALKING_TITLE.search(clip.title)) for clip in clips])
    if min(talks.sum(), (~talks).sum()) < _LEAST_CLIPS:
        return None
    videos = np.stack([cache.frames(clip.files).mean(0).numpy() for clip in clips])
    model = LogisticRegression(class_weight="balanced")
    unseen = cross_val_predict(model, videos, talks, cv=10, method="decision_function")
    model.fit(videos, talks)
    return model.coef_[0].astype(np.float32), float(np.quantile(unseen[talks], _MISSED_SHARE) - model.intercept_[0])
