"""An outlet's rating as a number from 0 to 1."""

from statistics import mean

from factlight import Source

_CREDIBILITY = {"high": 0.9, "medium": 0.7, "unknown": 0.5, "low": 0.3, "satire": 0.3}


def credibility(source: Source | None) -> float:
    """Where lists disagree, the mean of what they say."""
    if source and source.rating == "disputed":
        return round(mean(_CREDIBILITY[rated.rating] for rated in source.ratings), 3)
    return _CREDIBILITY[source.rating if source else "unknown"]
