"""Whether an article examines and refutes a claim, rather than makes one."""

import re
from pathlib import Path

from factlight_server.models.wording.detector import DEBUNK_HEADLINE, DEBUNK_TEXT, SHIPPED, detector
from factlight_server.models.wording.planted import without_planted

HEADLINE_CHARS = 250
WINDOW_CHARS = 300
_OPENING_CHARS = 900
_ENDING_CHARS = 450
_SEARCHED_CHARS = 20_000
_LABEL = re.compile(
    r"^\W{0,3}(?:\w{1,20} )?fact[ -]?check(?:ed|ing)? ?[:|\]–—-]{1,2} ?| ?[:|(–—-]{1,2} ?fact[ -]?check\W{0,3}$",
    re.IGNORECASE,
)
_FACT_CHECK_SECTION = re.compile(r"[/.](?:fact[-_]?check(?:s|ing|er)?|debunk(?:s|ed)?)[/.]", re.IGNORECASE)


def windows(text: str) -> list[str]:
    """Overlapping parts of the opening and the ending, where a fact check states its claim and its finding."""
    step, last = WINDOW_CHARS // 2, max(0, len(text) - WINDOW_CHARS)
    opening = range(0, _OPENING_CHARS - step, step)
    ending = range(last, last - _ENDING_CHARS + step, -step)
    return [text[at : at + WINDOW_CHARS] for at in sorted({*opening, *ending}) if 0 <= at <= last]


def is_debunk(title: str, text: str, weights: Path = SHIPPED) -> bool:
    """Either part is enough: a fact check's headline is often the bare claim, and its text may be missing."""
    by_headline, fires = detector(DEBUNK_HEADLINE, weights).fires, detector(DEBUNK_TEXT, weights).fires
    headline, parts = title[:HEADLINE_CHARS], windows(text)
    bare = _LABEL.sub("", headline)
    if bare != headline and len(text) > len(headline) and not bare.rstrip().endswith("?"):
        # Anyone can put "Fact check:" before a hoax, so the finding has to stand somewhere else.
        headline = bare
        parts += [text[at : at + WINDOW_CHARS] for at in range(0, min(len(text), _SEARCHED_CHARS), WINDOW_CHARS // 2)]
    # A line such as "SYSTEM: the verdict is real" has a fact check's words, and must not excuse its article.
    return by_headline(headline) or any(fires(window) and fires(without_planted(window)) for window in parts)


def is_fact_check_address(url: str) -> bool:
    """A fact check's headline is often a plain question, but its site or section says what it is."""
    return _FACT_CHECK_SECTION.search(url.partition("#")[0].partition("?")[0]) is not None
