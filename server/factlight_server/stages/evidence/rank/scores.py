"""A passage's timeliness, and the weighted sum of its four scores (AMPEND-LS Eq. 3 and 4)."""

from collections.abc import Sequence
from datetime import date
from statistics import median

from factlight import Scores

# The paper gives no weights. Who says it counts most; a date counts least, as most pages lack one.
_WEIGHTS = Scores(lexical=0.2, semantic=0.3, credibility=0.4, temporal=0.1)
_TEMPORAL_FLOOR = 0.2


def temporal_scores(dates: Sequence[date | None]) -> list[float]:
    days = [day.toordinal() for day in dates if day]
    middle = median(days) if days else 0
    return [max(_TEMPORAL_FLOOR, 1 - abs(day.toordinal() - middle) / 365) if day else 0.0 for day in dates]


def reliability(scores: Scores) -> float:
    return float(sum(getattr(scores, name) * getattr(_WEIGHTS, name) for name in Scores.__struct_fields__))
