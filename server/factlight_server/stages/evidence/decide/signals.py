"""What the readings hold for one side, as the numbers that the rule weighs. A silent document counts for nothing."""

from collections.abc import Sequence

import msgspec

from factlight import EvidenceItem, Verdict
from factlight_server import notices
from factlight_server.models.curve import log_odds
from factlight_server.models.wording.detector import DEBUNK_HEADLINE, DEBUNK_TEXT, detector
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.sources.outlets.urls import site_of
from factlight_server.stages.evidence.gather.trust import LOW, OPEN, TRUSTED
from factlight_server.stages.evidence.thresholds import WORTH_A_LOOK

SIDE_OF_VERDICT: dict[Verdict, str] = {"real": "supports", "fake": "contradicts"}
OPPOSITE: dict[Verdict, Verdict] = {"real": "fake", "fake": "real"}


class Signals(msgspec.Struct, frozen=True, kw_only=True):
    """Also the weights of these."""

    # The log odds of the surest document, its relevance, and its Eq. 1 and 2.
    best: float
    relevance: float
    lexical: float
    semantic: float
    # The probabilities of the surest documents of a second and a third outlet, and of a well rated one.
    second: float
    third: float
    rated: float
    # Those of all documents that lean to the other side, added up.
    opposed: float
    # The marks of a rumour: a document calls the claim false, only passes it on, or is worded as a debunk is.
    debunked: float
    hearsay: float
    debunk_wording: float


def signals(items: Sequence[EvidenceItem], verdict: Verdict, trust: str) -> Signals | None:
    """None unless a document with that much trust takes the verdict's side."""
    counted = counted_documents(items)
    own = [item for item in counted if item.stance == SIDE_OF_VERDICT[verdict]]
    if not any(item.trust == trust for item in own):
        return None
    counted = [item for item in counted if trust in (OPEN, item.trust)]
    ordered = sorted(counted, key=lambda item: leaning(item, verdict))
    *_, third, second, _ = [0, 0, *sorted({outlet_of(item): leaning(item, verdict) for item in ordered}.values())]
    best, against = ordered[-1], [leaning(item, OPPOSITE[verdict]) for item in without_repetition(counted, verdict)]
    return Signals(
        best=log_odds(leaning(best, verdict)),
        relevance=best.relevance,
        lexical=best.scores.lexical,
        semantic=best.scores.semantic,
        second=second,
        third=third,
        rated=max(leaning(item, verdict) * (item.scores.credibility > credibility(None)) for item in counted),
        opposed=sum(one for one in against if one >= WORTH_A_LOOK),
        debunked=max(item.p_contradicts * item.refutes for item in counted),
        hearsay=float(any(notices.HEARSAY.is_of(item.reason) for item in counted)),
        debunk_wording=max(map(_debunk_wording, counted)),
    )


def counted_documents(items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    """Outlets rated low count for nothing, and no number of pages outvotes a better one."""
    counted = [item for item in items if item.trust != LOW]
    for is_better in (is_highly_rated, lambda item: item.trust == TRUSTED or is_highly_rated(item)):
        if sides := {item.stance for item in counted if is_better(item)} - {"neutral"}:
            return [item for item in counted if is_better(item) or item.stance in (*sides, "neutral")]
    return counted


def without_repetition(items: Sequence[EvidenceItem], verdict: Verdict) -> list[EvidenceItem]:
    """The open web repeats hoaxes, so against a debunk only a trusted or highly rated document can speak."""
    if verdict == "real" or not any(item.refutes for item in items):
        return list(items)
    return [item for item in items if item.stance == "contradicts" or item.trust == TRUSTED or is_highly_rated(item)]


def share(items: Sequence[EvidenceItem], verdict: Verdict) -> float:
    """Eq. 8: the reliability of one side's documents, as a share of all."""
    total = sum(item.reliability for item in items)
    return sum(item.reliability * leaning(item, verdict) for item in items) / total if total else 0.0


def is_highly_rated(item: EvidenceItem) -> bool:
    return item.source is not None and item.source.rating == "high"


def outlet_of(item: EvidenceItem) -> str | int:
    """A document with no address is an outlet of its own."""
    return site_of(item.source.domain) if item.source else item.id


def leaning(item: EvidenceItem, verdict: Verdict) -> float:
    return item.p_supports if verdict == "real" else item.p_contradicts


def _debunk_wording(item: EvidenceItem) -> float:
    return float(detector(DEBUNK_HEADLINE).fires(item.title or "") or detector(DEBUNK_TEXT).fires(item.quote))
