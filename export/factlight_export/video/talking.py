"""Tells footage of people talking, which fits any title, from footage of an event."""

import re
from collections.abc import Sequence
from typing import NamedTuple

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
# Many of these only mention talk, so they tell the footage apart less well.
ANY_TALK = re.compile(r"\b(?:news|talk|speak|discuss|explain|convers)", re.IGNORECASE)
_LEAST_CLIPS = 20
_MISSED_SHARE, _MISSED_OF_ANY_TALK = 0.25, 0.07


class Talking(NamedTuple):
    # Among the frames' vectors.
    direction: Floats
    surely_from: float
    maybe_from: float


def fit_talking(clips: Sequence[Clip], cache: FeatureCache) -> Talking | None:
    """None for want of examples."""
    surely = np.array([bool(TALKING_TITLE.search(clip.title)) for clip in clips])
    talks = surely | [bool(ANY_TALK.search(clip.title)) for clip in clips]
    if min(surely.sum(), (~talks).sum()) < _LEAST_CLIPS:
        return None
    videos = np.stack([cache.of(clip).frames.mean(0).numpy() for clip in clips])
    model = LogisticRegression(C=10, class_weight="balanced")
    unseen = cross_val_predict(model, videos, talks, cv=10, method="decision_function")
    model.fit(videos, talks)
    bounds = np.quantile(unseen[surely], _MISSED_SHARE), np.quantile(unseen[talks], _MISSED_OF_ANY_TALK)
    return Talking(model.coef_[0].astype(np.float32), *(round(float(one - model.intercept_[0]), 4) for one in bounds))
