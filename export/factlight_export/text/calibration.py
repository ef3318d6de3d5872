"""Turns the model's margins into probabilities, and finds where it may be sure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from factlight_export.text.dataset import Article
from factlight_server.runtime.manifest import ScreenThresholds


def calibrate(
    articles: Sequence[Article], margins: Sequence[float], error_rate: float, false_alarm_rate: float
) -> ScreenThresholds:
    """Files with real rows only are easy, and would flatter the error rate. They bound false alarms instead."""
    margin, fake = np.array(margins), np.array([article.fake for article in articles])
    groups_with_fakes = {article.group for article in articles if article.fake}
    ordinary = np.array([article.group not in groups_with_fakes for article in articles])
    mixed = ~ordinary if not fake[~ordinary].all() else np.ones_like(ordinary)

    platt = LogisticRegression(C=100).fit(margin[mixed, None], fake[mixed])
    p_fake = platt.predict_proba(margin[:, None])[:, 1]
    fake_above = 1 - _sure_below(1 - p_fake[mixed], ~fake[mixed], error_rate)
    if ordinary.any():
        fake_above = max(fake_above, float(np.quantile(p_fake[ordinary], 1 - false_alarm_rate, method="higher")))
    return ScreenThresholds(
        scale=round(float(platt.coef_[0, 0]), 4),
        bias=round(float(platt.intercept_[0]), 4),
        real_below=round(_sure_below(p_fake[mixed], fake[mixed], error_rate), 4),
        fake_above=round(fake_above, 4),
        error_rate=error_rate,
    )


def _sure_below(doubt: NDArray[np.float64], wrong: NDArray[np.bool_], error_rate: float) -> float:
    """The widest bound under which errors stay within the rate.

    One more error than seen is counted, so that a handful of lucky rows proves nothing.
    """
    order = np.argsort(doubt)
    errors = (np.cumsum(wrong[order]) + 1) / (np.arange(len(order)) + 2)
    within = doubt[order][(errors <= error_rate) & (doubt[order] < 0.5)]
    return float(within[-1]) if len(within) else 0.0
