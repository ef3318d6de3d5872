"""What the matching fact checks do to a check's wording, and to a verdict that they were not read against."""

from collections.abc import Sequence

from msgspec.structs import replace

from factlight import Check, FactCheck
from factlight_server.models.wording.ratings import verdict_of
from factlight_server.stages.evidence.decide.decision import FACT_CHECK
from factlight_server.stages.evidence.decide.explanation import explain
from factlight_server.text.quoting import quoted

_NOT_THE_SAME = "Whether the text makes that claim is not settled."
_WHAT = {"words": "a matching claim", "address": "a claim at this address", "picture": "a claim about this picture"}


def ruled(check: Check) -> Check:
    """Applied after every stage, since each writes its own justification."""
    if not check.fact_checks:
        return check
    is_decided = check.evidence is not None and check.evidence.rule == FACT_CHECK
    if not is_decided and _is_at_odds(check):
        check = replace(check, verdict="uncertain", confidence=0, citations=[], justification=_NOT_THE_SAME)
    elif check.evidence and check.evidence.rule == "no_evidence" and check.verdict == "uncertain":
        # "No evidence was found" would deny the rating that is shown before it.
        check = replace(check, justification=check.justification.replace(explain(check.evidence), _NOT_THE_SAME))
    lead = _lead([one for one in check.fact_checks if one.asserted and is_decided] or check.fact_checks)
    return replace(check, justification=f"{lead} {check.justification.removeprefix(lead).strip()}")


def _is_at_odds(check: Check) -> bool:
    """A text that does not make the claim may rightly get either verdict, unless the check names this very page."""
    unread = [
        one for one in check.fact_checks if one.matched_by == "address" or (one.asserted is None and not check.evidence)
    ]
    return check.verdict != "uncertain" and any(verdict_of(one.meaning) != check.verdict for one in unread)


def _lead(checks: Sequence[FactCheck]) -> str:
    """The best match, and the best of those that say otherwise."""
    first = checks[0]
    dissent = [one for one in checks if one.meaning not in (first.meaning, "unknown")]
    return " ".join(_told(one) for one in (first, *dissent[:1]))


def _told(check: FactCheck) -> str:
    who, what = check.publisher or "A fact-checker", _WHAT[check.matched_by]
    return f"{who} rated {what} {quoted(check.rating.rstrip('.'))}." if check.rating else f"{who} checked {what}."
