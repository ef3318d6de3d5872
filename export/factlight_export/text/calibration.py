"""Turns the model's margins into probabilities, and finds where it may be sure."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from factlight_export.bounds import sure_below
from factlight_export.text.dataset import Article, is_ordinary
from factlight_server.models.manifest import ScreenThresholds


def calibrate(
    articles: Sequence[Article], margins: Sequence[tuple[float, float]], error_rate: float, false_alarm_rate: float
) -> ScreenThresholds:
    """`margins` are the transformer's and the word model's.

    Files with real rows only are easy, and would flatter the error rate. They bound false alarms instead.
    """
    margin, fake = np.array(margins), np.array([article.fake for article in articles])
    ordinary = np.array(is_ordinary(articles))
    platt = LogisticRegression().fit(margin[~ordinary], fake[~ordinary])
    p_fake = platt.predict_proba(margin)[:, 1]
    p_mixed, fake = p_fake[~ordinary], fake[~ordinary]

    fake_above = 1 - sure_below(1 - p_mixed, ~fake, error_rate)
    if ordinary.any():
        fake_above = max(fake_above, float(np.quantile(p_fake[ordinary], 1 - false_alarm_rate, method="higher")))
    # A wrong accusation is the worse error, so `fake` keeps the rate alone, and `real` gets what it leaves over.
    real_below = sure_below(p_mixed, fake, error_rate, also_wrong=~fake[p_mixed > fake_above])
    scale, word_scale = (round(float(weight), 4) for weight in platt.coef_[0])
    return ScreenThresholds(
        scale=scale,
        word_scale=word_scale,
        bias=round(float(platt.intercept_[0]), 4),
        real_below=round(real_below, 4),
        fake_above=round(fake_above, 4),
        error_rate=error_rate,
    )
