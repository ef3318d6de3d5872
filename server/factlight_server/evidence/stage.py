"""The evidence stage's result: the rule's verdict on the weighed items, in words and with citations."""

from collections.abc import Sequence

from msgspec.structs import replace

from factlight import Citation, Evidence, EvidenceItem
from factlight_server.evidence.rule import Rule, decide, side_of

SIDE_OF_VERDICT = {"real": "supports", "fake": "contradicts"}

_EXPLANATIONS = {
    "no_evidence": "No evidence about this claim was found. That does not make it false.",
    "search_failed": "No evidence could be weighed, since sources failed. Check again later.",
    "thin": "The evidence found is too thin to settle the claim.",
    "conflict": "The evidence is divided.",
    "weak_support": "Only sources of low reliability support the claim.",
    "strong_support": "A highly rated source supports the claim.",
    "strong_contradiction": "A highly rated source contradicts the claim.",
    "support": "The weight of the evidence supports the claim.",
    "contradiction": "The weight of the evidence contradicts the claim.",
}


def conclude(items: Sequence[EvidenceItem], rule: Rule) -> Evidence:
    decision = decide(items, rule)
    return Evidence(
        verdict=decision.verdict,
        confidence=0 if decision.verdict == "uncertain" else rule.confidence.get(decision.case, 50),
        decisive=decision.case.startswith("strong_"),
        rule=decision.case,
        support=round(decision.support, 3),
        contradiction=round(decision.contradiction, 3),
        items=[replace(item, stance=side_of(item, rule)) for item in items],
    )


def explain(evidence: Evidence) -> str:
    sides = [
        f"{label}: {''.join(f'[{item.id}]' for item in items)}."
        for label, stance in (("For", "supports"), ("Against", "contradicts"))
        if (items := [item for item in evidence.items if item.stance == stance])
    ]
    return " ".join([_EXPLANATIONS[evidence.rule], *sides])


def citations(evidence: Evidence, verdict: str) -> list[Citation]:
    """The items on the verdict's side; for `uncertain`, those on either side."""
    sides = [SIDE_OF_VERDICT[verdict]] if verdict in SIDE_OF_VERDICT else SIDE_OF_VERDICT.values()
    return [cite(item) for item in evidence.items if item.stance in sides]


def cite(item: EvidenceItem) -> Citation:
    return Citation(id=item.id, url=item.url, title=item.title, quote=item.quote)
