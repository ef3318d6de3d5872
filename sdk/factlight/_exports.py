"""Finished checks in the formats of spreadsheets and of fact-checkers."""

import csv
import re
from collections.abc import Iterable
from typing import Any, TextIO

from factlight._result import Check

_COLUMNS = (
    *("id", "checked_at", "status", "title", "url", "claim", "verdict", "confidence", "basis", "reads_like"),
    *("footage", "justification", "citations", "warnings"),
)
_READS_LIKE = {"real": "ordinary reporting", "fake": "misinformation"}
_RATINGS = {"real": ("True", 3), "uncertain": ("Unverified", 2), "fake": ("False", 1)}
# What drives a terminal, or reverses the direction of text. A cell may hold tabs and line breaks.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# JSON-LD is pasted into a `script` element, which these would end or derail.
_ENDS_SCRIPT = re.compile(r"<(?=/?script|!--)", re.IGNORECASE)


def write_csv(checks: Iterable[Check], file: TextIO, *, header: bool = True) -> None:
    """A row for each check that has ended. One that only the screen saw has no `verdict`, since no fact was checked."""
    writer = csv.writer(file, lineterminator="\r\n")
    if header:
        writer.writerow(_COLUMNS)
    writer.writerows(map(_as_text, _row(check)) for check in checks if check.status != "running")


def claim_review(check: Check, *, author: str = "Factlight") -> dict[str, Any] | None:
    """schema.org's ClaimReview as JSON-LD, or None unless the check is done and weighed evidence for a claim."""
    if not (_weighed_evidence(check) and check.claim and check.evidence and check.evidence.items):
        return None
    # A debunk is left unverified when its claim is false, and must never be listed as making that claim.
    is_false = any(warning.code == "debunk" for warning in check.warnings)
    is_debunk = is_false or (check.screen and check.screen.abstention and check.screen.abstention.code == "debunk")
    words, value = _RATINGS["fake" if is_false else check.verdict]
    claim, page = _inert(check.claim.text), _web_address(check.url)
    appearance = {"appearance": {"@type": "CreativeWork", "url": page}} if page and not is_debunk else {}
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "identifier": check.id,
        "datePublished": check.checked_at.date().isoformat(),
        "author": {"@type": "Organization", "name": author},
        "claimReviewed": claim,
        "itemReviewed": {"@type": "Claim", "text": claim, **appearance},
        "reviewRating": {
            "@type": "Rating",
            "alternateName": words,
            "ratingValue": value,
            "worstRating": 1,
            "bestRating": 3,
            "ratingExplanation": _inert(f"Checked automatically. {check.justification}"),
        },
        "citation": [address for citation in check.citations if (address := _web_address(citation.url))],
    }


def _inert(text: str) -> str:
    return _ENDS_SCRIPT.sub("‹", _CONTROL.sub(" ", text))


def _web_address(url: str | None) -> str | None:
    is_web = url and url.lower().startswith(("http://", "https://"))
    return _CONTROL.sub("", url).replace("<", "%3C").replace(">", "%3E") if url and is_web else None


def _weighed_evidence(check: Check) -> bool:
    return check.status == "done" and check.basis != "screen"


def _row(check: Check) -> list[object]:
    return [
        check.id,
        check.checked_at.isoformat(timespec="seconds"),
        check.status,
        check.title,
        check.url,
        check.claim and check.claim.text,
        *((check.verdict, check.confidence) if _weighed_evidence(check) else (None, None)),
        check.basis,
        check.screen and _READS_LIKE.get(check.screen.verdict),
        check.footage and check.footage.finding,
        check.justification,
        " ".join(citation.url for citation in check.citations if citation.url),
        " ".join(warning.message for warning in check.warnings),
    ]


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that opens like a formula."""
    text = "" if value is None else _CONTROL.sub(" ", str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or str(value).startswith(("\t", "\r")) else text
