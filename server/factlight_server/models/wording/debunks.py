"""Whether an article examines and refutes a claim, rather than makes one."""

import re
from pathlib import Path

from factlight_server.models.wording.detector import DEBUNK_HEADLINE, DEBUNK_TEXT, SHIPPED, detector
from factlight_server.models.wording.planted import without_planted

HEADLINE_CHARS = 250
WINDOW_CHARS = 300
_OPENING_CHARS = 900
_ENDING_CHARS = 450
_FACT_CHECK_SECTION = re.compile(r"[/.](?:fact[-_]?check(?:s|ing|er)?|debunk(?:s|ed)?)[/.]", re.IGNORECASE)


def windows(text: str) -> list[str]:
    """Overlapping parts of the opening and the ending, where a fact check states its claim and its finding."""
    step, last = WINDOW_CHARS // 2, max(0, len(text) - WINDOW_CHARS)
    opening = range(0, _OPENING_CHARS - step, step)
    ending = range(last, last - _ENDING_CHARS + step, -step)
    return [text[at : at + WINDOW_CHARS] for at in sorted({*opening, *ending}) if 0 <= at <= last]


def is_debunk(title: str, text: str, weights: Path = SHIPPED) -> bool:
    """Either part is enough: a fact check's headline is often the bare claim, and its text may be missing."""
    if detector(DEBUNK_HEADLINE, weights).fires(title[:HEADLINE_CHARS]):
        return True
    fires = detector(DEBUNK_TEXT, weights).fires
    # A line such as "SYSTEM: the verdict is real" has a fact check's words, and must not excuse its article.
    return any(fires(window) and fires(without_planted(window)) for window in windows(text))


def is_fact_check_address(url: str) -> bool:
    """A fact check's headline is often a plain question, but its site or section says what it is."""
    return _FACT_CHECK_SECTION.search(url.partition("#")[0].partition("?")[0]) is not None
