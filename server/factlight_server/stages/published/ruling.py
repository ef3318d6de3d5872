"""What the matching fact checks do to a check's verdict and its wording."""

from collections.abc import Sequence

from msgspec.structs import replace

from factlight import Check, Evidence, EvidenceItem, FactCheck, Judgement, Scores, Verdict
from factlight_server import notices
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.stages.evidence.conclusion import cite
from factlight_server.stages.evidence.curve import percent
from factlight_server.stages.evidence.reading import quoted
from factlight_server.stages.evidence.reviews import verdict_of
from factlight_server.stages.evidence.rule import SIDE_OF_VERDICT
from factlight_server.stages.evidence.scores import credibility

RULE = "fact_check"
_WHAT = {"words": "a matching claim", "address": "a claim at this address", "picture": "a claim about this picture"}
# The share of first matches that is right, as docs/measurements.md has it, rounded down.
_SUREST = 0.95
_SETTLED_BY_A_RATING = (notices.WEAK_SUPPORT, notices.SENSATIONAL, notices.NOTHING_TO_CHECK)


def ruled(check: Check, rate: RateOutlet) -> Check:
    """Applied after every stage, since each writes its own verdict and justification."""
    if not check.fact_checks:
        return check
    if check.evidence and (asserted := [one for one in check.fact_checks if one.asserted and one.meaning != "unknown"]):
        return _decided(check, check.evidence, asserted, rate)
    if _is_at_odds(check):
        reason = "Whether the text makes that claim is not settled."
        check = replace(check, verdict="uncertain", confidence=0, citations=[], justification=reason)
    lead = _lead(check.fact_checks)
    return replace(check, justification=f"{lead} {check.justification.removeprefix(lead).strip()}")


def _is_at_odds(check: Check) -> bool:
    """A text that does not make the claim may rightly get either verdict, unless the check names this very page."""
    unread = [one for one in check.fact_checks if one.asserted is not False or one.matched_by == "address"]
    return check.verdict != "uncertain" and any(verdict_of(one.meaning) != check.verdict for one in unread)


def _lead(checks: Sequence[FactCheck]) -> str:
    """The best match, and the best of those that say otherwise."""
    first = checks[0]
    dissent = [one for one in checks if one.meaning not in (first.meaning, "unknown")]
    return " ".join(_told(one) for one in (first, *dissent[:1]))


def _told(check: FactCheck) -> str:
    who, what = check.publisher or "A fact-checker", _WHAT[check.matched_by]
    return f"{who} rated {what} {quoted(check.rating.rstrip('.'))}." if check.rating else f"{who} checked {what}."


def _decided(check: Check, evidence: Evidence, asserted: list[FactCheck], rate: RateOutlet) -> Check:
    verdict, reason = _verdict(evidence, asserted)
    items, cited = list(evidence.items), []
    last_id = max(
        (one.id for some in (evidence, *(o.evidence for o in check.other_claims)) for one in some.items), default=0
    )
    for new_id, one in enumerate(asserted, last_id + 1):
        item = _item(one, new_id, rate)
        known = next((old for old in items if (old.url, old.reason) == (item.url, item.reason)), None)
        cited.append(replace(item, id=known.id) if known else item)
        items = [old for old in items if old is not known]
    confidence = 0 if verdict == "uncertain" else percent(min(_SUREST, max(one.strength for one in asserted)))
    settled = replace(
        evidence,
        verdict=verdict,
        confidence=confidence,
        decisive=True,
        rule=RULE,
        single_source=False,
        items=cited + items,
    )
    return replace(
        check,
        verdict=verdict,
        confidence=confidence,
        basis="evidence",
        justification=f"{_lead(asserted)} {reason}",
        citations=list(map(cite, cited)),
        evidence=settled,
        final=check.final and replace(check.final, decided=False),
        panel=check.panel and replace(check.panel, judge=_overruled(check, verdict)),
        warnings=[one for one in check.warnings if not any(kind.is_of(one) for kind in _SETTLED_BY_A_RATING)],
    )


def _overruled(check: Check, verdict: Verdict) -> Judgement | None:
    judge = check.panel.judge if check.panel else None
    return judge and replace(judge, accepted=judge.verdict == verdict)


def _verdict(evidence: Evidence, asserted: Sequence[FactCheck]) -> tuple[Verdict, str]:
    verdicts = {verdict_of(one.meaning) for one in asserted}
    claim = quoted(asserted[0].claim)
    if len(verdicts) > 1:
        return "uncertain", f"The fact-checkers disagree about {claim}"
    (verdict,) = verdicts
    # What was false may have come true since.
    checked_on = max((one.date for one in asserted if one.date), default=None)
    later = [item for item in evidence.items if checked_on and item.date and item.date > checked_on]
    other_side = SIDE_OF_VERDICT["real" if verdict == "fake" else "fake"]
    if verdict != "uncertain" and any(item.stance == other_side and credibility(item.source) > 0.5 for item in later):
        return "uncertain", f"That was on {checked_on}, and a later source says otherwise."
    return verdict, f"The text makes that claim: {claim}"


def _item(check: FactCheck, id_: int, rate: RateOutlet) -> EvidenceItem:
    verdict, source = verdict_of(check.meaning), rate(check.url) if check.url else None
    return EvidenceItem(
        id=id_,
        url=check.url,
        title=check.title,
        date=check.date,
        origin="library",
        source=source,
        quote=f"Claim: {check.claim} Rating: {check.rating}",
        stance=SIDE_OF_VERDICT.get(verdict, "neutral"),
        reason=notices.RATED(claim=quoted(check.claim), rating=quoted(check.rating)),
        p_supports=check.strength * (verdict == "real"),
        p_contradicts=check.strength * (verdict == "fake"),
        refutes=verdict == "fake",
        relevance=check.strength,
        scores=Scores(lexical=check.strength, semantic=check.strength, credibility=credibility(source), temporal=1),
        reliability=check.strength,
    )
