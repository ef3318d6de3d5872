"""How far the judge may move the evidence stage's verdict."""

from collections.abc import Sequence

from factlight import Evidence, EvidenceItem, Verdict
from factlight_server.evidence.rule import is_credible
from factlight_server.evidence.stage import SIDE_OF_VERDICT

_DOUBT_FROM = 0.3
_CONFIRMED_FROM = 0.8


def ruling(evidence: Evidence, judged: Verdict, cited: Sequence[int], *, full: bool) -> Verdict:
    items = [item for item in evidence.items if item.id in cited]
    if full:
        if judged == "uncertain" or items:
            return judged
        return judged if judged == evidence.verdict else "uncertain"
    if evidence.verdict == "uncertain":
        confirmed = any(_confirms(item, judged) for item in items)
        lead = evidence.support - evidence.contradiction
        return judged if confirmed and (lead > 0) == (judged == "real") else "uncertain"
    # Dissent needs some ground in the evidence, or a line planted in a page could cancel any verdict.
    if judged != evidence.verdict and any(_casts_doubt(item, evidence.verdict) for item in evidence.items):
        return "uncertain"
    return evidence.verdict


def _confirms(item: EvidenceItem, verdict: Verdict) -> bool:
    sure = max(item.p_supports, item.p_contradicts) >= _CONFIRMED_FROM
    return sure and item.stance == SIDE_OF_VERDICT.get(verdict) and is_credible(item)


def _casts_doubt(item: EvidenceItem, verdict: Verdict) -> bool:
    return (item.p_contradicts if verdict == "real" else item.p_supports) >= _DOUBT_FROM
