"""Wording that reports or refutes a claim rather than asserting it."""

import re

_DEBUNKING_TITLE = re.compile(
    r"\bfact[\s-]?check|\bdebunk|^\W*(?:no|false|fake(?: news)?|hoax|misleading|myth)\s*[,:|–—-]"
    r"|\b(?:false|fake|misleading|baseless|bogus|unfounded) (?:claim|rumou?r|report|story|stories|post|quote)"
    r"|\bfalsely\b|\bno evidence\b|\b(?:is|are) (?:false|not true|untrue)\b|\bmyths?\b"
    r"|\b(?:claim|post|rumou?r|story|report|message|video|photo)s?\b.*\b(?:hoax|is fake|are fake)\b",
    re.IGNORECASE,
)
# A fact check's headline is often a plain question, but its site or section says what it is.
_FACT_CHECK_ADDRESS = re.compile(r"^[^?#]*[/.](?:fact[-_]?check(?:s|ing|er)?|debunk(?:s|ed)?)[/.]", re.IGNORECASE)
_REFUTATION = re.compile(
    r"\b(?:falsely|wrongly|incorrectly|erroneous(?:ly)?|debunk\w*|hoax|fabricated|baseless|unfounded|untrue"
    r"|doctored|bogus|myth|misleading|satirical|no (?:credible |scientific )?(?:evidence|record|proof|truth)"
    r"|not true|(?:is|are|was|were|rated?|rating:?|verdict:?)(?: \w+)? (?:false|fake|wrong|inaccurate|incorrect)"
    r"|(?:false|fake) (?:claim|rumou?r|report|story|post|quote|news)s?|contrary to|not the case|no such"
    r"|never (?:said|happened)|did(?: not|n.t) say|misrepresent\w*|out of context|morphed|unsubstantiated)\b",
    re.IGNORECASE,
)
_HEARSAY = re.compile(
    r"\b(?:posts?|memes?|messages?|users?|videos?|rumou?rs?|tweets?)\b[^.]{0,80}"
    r"\b(?:claim|alleg|purport|circulat)\w*|\b(?:viral|rumou?red|purportedly|supposedly)\b|^\W*claim\s*:|\?\W*$",
    re.IGNORECASE,
)


def is_debunking_title(title: str) -> bool:
    return _DEBUNKING_TITLE.search(title) is not None


def is_fact_check_address(url: str) -> bool:
    return _FACT_CHECK_ADDRESS.match(url) is not None


def refutes(text: str) -> bool:
    return _REFUTATION.search(text) is not None


def is_hearsay(text: str) -> bool:
    return _HEARSAY.search(text) is not None
