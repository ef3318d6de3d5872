"""The verdict that a fact-checker's rating stands for."""

from factlight import Verdict

_VERDICTS: dict[str, Verdict] = {"false": "fake", "miscaptioned": "fake", "true": "real"}


def verdict_of(meaning: str) -> Verdict:
    """Misleading, satire and the like are neither true nor false, and are shown in the publisher's words."""
    return _VERDICTS.get(meaning, "uncertain")
