"""Says why the evidence came out as it did, and how much stands behind that, in words built from the evidence."""

import re
from collections.abc import Sequence

from factlight import Evidence, EvidenceItem, Verdict
from factlight_server import notices
from factlight_server.stages.evidence.decide.decision import (
    FACT_CHECK,
    OPEN_QUESTION,
    closest,
    fact_checks_in,
    strength,
)
from factlight_server.stages.evidence.decide.signals import SIDE_OF_VERDICT, is_highly_rated, outlet_of
from factlight_server.stages.evidence.gather.trust import LOW
from factlight_server.text.quoting import quoted

_OPEN = {
    "no_evidence": "No evidence about this claim was found. That does not make it false.",
    "search_failed": "No evidence could be weighed, since sources failed. Check again later.",
    "other_subject": "What was found is about other subjects or times.",
    "conflict": "The sources disagree.",
    "weak_support": "Only sources of low reliability support the claim.",
    "thin": "Nothing that was found settles the claim.",
}
_LEANING = "The evidence leans {way} the claim, but not surely enough for a verdict."


def explain(evidence: Evidence) -> str:
    if evidence.rule == FACT_CHECK:
        return _of_fact_checks(evidence)
    if evidence.rule == OPEN_QUESTION:
        found = _told(evidence.items[0]) if evidence.items else "Nothing that answers it was found."
        return f"An open question gets no verdict. {found}"
    pro, con = (_on_side(evidence, side) for side in SIDE_OF_VERDICT.values())
    if evidence.verdict != "uncertain":
        own, other = (pro, con) if evidence.verdict == "real" else (con, pro)
        as_of = f"That is as of {evidence.as_of}." if evidence.as_of else ""
        dissent = f"Saying otherwise: {_marks(other)}." if other else ""
        verb, linked = SIDE_OF_VERDICT[evidence.verdict], [one for one in own if notices.LINKED.is_of(one.reason)]
        backing = (
            f"Read together, the sources {verb[:-1]} the claim {_marks(linked)}." if linked else _backing(own, verb)
        )
        return " ".join(filter(None, [backing, *map(_told, linked or own[:1]), as_of, dissent]))
    opening = _OPEN[evidence.rule]
    if evidence.rule == "thin" and (leaning := [item for item in (*pro, *con) if item.trust != LOW]):
        opening = _LEANING.format(way="towards" if leaning[0].stance == "supports" else "against")
    return " ".join([opening, *map(_told, [*pro[:1], *con[:1]] or closest(evidence.items))])


def _of_fact_checks(evidence: Evidence) -> str:
    rulings = fact_checks_in(evidence.items)
    sides = {item.stance for item in rulings}
    if len(sides) > 1:
        return f"The fact-checkers disagree {_marks(rulings)}. {_told(rulings[0])}"
    is_overtaken = evidence.verdict == "uncertain" and sides != {"neutral"}
    return (
        f"The text makes a claim that has been checked. {_told(rulings[0])}"
        + is_overtaken * " A later source says otherwise."
    )


def explain_briefly(evidence: Evidence) -> str:
    """For one sentence of many, whose sources are shown beside it."""
    sided = _on_side(evidence, SIDE_OF_VERDICT.get(evidence.verdict, ""))
    return re.sub(r" ?\[\d+\]", "", _told(sided[0]) if sided else explain(evidence))


def _on_side(evidence: Evidence, side: str) -> list[EvidenceItem]:
    return sorted((item for item in evidence.items if item.stance == side), key=strength, reverse=True)


def _backing(items: Sequence[EvidenceItem], verb: str) -> str:
    counted = [item for item in items if item.trust != LOW]
    outlets, high = (len(set(map(outlet_of, some))) for some in (counted, filter(is_highly_rated, counted)))
    if outlets > 1:
        rated = f", {high} of them highly rated," if high else ""
        return f"{outlets} sources{rated} {verb.removesuffix('s')} the claim {_marks(counted)}."
    return f"{'A highly rated' if high else 'One'} source {verb} the claim {_marks(counted or items)}."


def _told(item: EvidenceItem) -> str:
    # An item that an earlier release stored has no reason.
    message = (item.reason or notices.SUPPORTS(quote=quoted(item.quote))).message
    return _by(item, message)


def finding(by: str, verdict: Verdict, cited: Sequence[EvidenceItem]) -> str:
    """For a verdict that the evidence stage did not reach itself."""
    says = [_by(item, notices.SUPPORTS(quote=quoted(item.quote)).message) for item in cited[:2]]
    return " ".join([f"{by} finds that the evidence {SIDE_OF_VERDICT[verdict]} the claim {_marks(cited)}.", *says])


def _by(item: EvidenceItem, message: str) -> str:
    name = item.source.domain if item.source else quoted(item.title) if item.title else "Source"
    return f"{name} [{item.id}] {message[0].lower()}{message[1:]}"


def _marks(items: Sequence[EvidenceItem]) -> str:
    return "".join(f"[{number}]" for number in sorted(item.id for item in items))
