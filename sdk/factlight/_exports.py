"""Finished checks in the formats of spreadsheets and of fact-checkers."""

import csv
import re
from collections.abc import Iterable
from typing import Any, NamedTuple, TextIO

from factlight._result import Check, Citation

_COLUMNS = (
    *("id", "checked_at", "status", "title", "url", "claim", "verdict", "confidence", "basis", "reads_like"),
    *("footage", "justification", "citations", "warnings", "rating", "ruled_by", "machine_verdict", "correction"),
)
_READS_LIKE = {"real": "ordinary reporting", "fake": "misinformation"}
_RATINGS = {"real": ("True", 3), "uncertain": ("Unverified", 2), "fake": ("False", 1)}
# What drives a terminal, or reverses the direction of text. A cell may hold tabs and line breaks.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# JSON-LD is pasted into a `script` element, which these would end or derail.
_ENDS_SCRIPT = re.compile(r"<(?=/?script|!--)", re.IGNORECASE)


def write_csv(checks: Iterable[Check], file: TextIO, *, header: bool = True) -> None:
    """A row for each check that has ended. One that only the screen saw has no `verdict`, since no fact was checked.

    with open("checks.csv", "w", newline="", encoding="utf-8") as file:
        write_csv([check], file)
    """
    writer = csv.writer(file, lineterminator="\r\n")
    if header:
        writer.writerow(_COLUMNS)
    writer.writerows(map(_as_text, _row(check)) for check in checks if check.status != "running")


def claim_review(check: Check, *, author: str = "Factlight") -> dict[str, Any] | None:
    """schema.org's ClaimReview as JSON-LD, or None unless an editor ruled, or evidence was weighed for a claim.

    A verdict that a reader has called wrong gets none until an editor has ruled.

        markup = claim_review(check, author="The Harbour Gazette")
    """
    ruling = check.ruling
    is_disputed = check.correction and check.correction.label != check.verdict
    if ruling:
        decided: _Decided | None = _Decided(ruling.claim, check.verdict, ruling.note, check.citations)
    else:
        decided = _decided(check) if _weighed_evidence(check) and not is_disputed else None
    if not decided:
        return None
    # A debunk is left unverified when its claim is false, and must never be listed as making that claim.
    abstention = check.screen.abstention if check.screen else None
    is_debunk = any(notice and notice.code == "debunk" for notice in (*check.warnings, abstention))
    words, value = _RATINGS[decided.verdict]
    words, made = (
        (str(ruling.rating).replace("_", " ").capitalize(), "Rated by an editor.")
        if ruling
        else (words, "Checked automatically.")
    )
    claim, page = _inert(decided.claim), _web_address(check.url)
    appearance = {"appearance": {"@type": "CreativeWork", "url": page}} if page and not is_debunk else {}
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "identifier": check.id,
        "datePublished": (ruling.ruled_at if ruling else check.checked_at).date().isoformat(),
        "author": {"@type": "Organization", "name": author},
        "claimReviewed": claim,
        "itemReviewed": {"@type": "Claim", "text": claim, **appearance},
        "reviewRating": {
            "@type": "Rating",
            "alternateName": words,
            "ratingValue": value,
            "worstRating": 1,
            "bestRating": 3,
            "ratingExplanation": _inert(f"{made} {decided.reason}".strip()),
        },
        "citation": [address for citation in decided.citations if (address := _web_address(citation.url))],
    }


class _Decided(NamedTuple):
    claim: str
    verdict: str
    reason: str
    citations: list[Citation]


def _decided(check: Check) -> _Decided | None:
    """The claim that the check's result rests on, with that claim's own verdict."""
    codes = {warning.code for warning in check.warnings}
    found = [
        _Decided(one.claim.text, one.evidence.verdict, check.justification, check.citations)
        for one in check.other_claims
    ]
    if check.claim and check.evidence and check.evidence.items:
        # A fact check may have matched another sentence than the headline.
        rated = (one.claim for one in check.fact_checks if one.asserted and check.evidence.rule == "fact_check")
        claim = check.claim.text if check.kind == "claim" and not found else next(rated, check.claim.text)
        verdict = check.evidence.verdict
        if not check.sentences and all(one.verdict != "fake" for one in found) and check.basis == "panel":
            verdict = "fake" if "debunk" in codes else check.verdict
        elif (judge := check.panel and check.panel.judge) and judge.accepted:
            verdict = judge.verdict
        found.insert(0, _Decided(claim, verdict, check.justification, check.citations))
    found += [
        _Decided(one.claim or one.text, one.verdict, one.reason.message, one.citations)
        for one in check.sentences
        if one.verdict
    ]
    wanted = "fake" if codes & {"debunk", "claim_contradicted"} else check.verdict
    return next((one for one in found if one.verdict == wanted), None)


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
        *((check.ruling.rating, check.ruling.editor) if check.ruling else (None, None)),
        check.machine.verdict if check.machine and check.machine.basis != "screen" else None,
        check.correction and check.correction.label,
    ]


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that opens like a formula."""
    text = "" if value is None else _CONTROL.sub(" ", str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or str(value).startswith(("\t", "\r")) else text
