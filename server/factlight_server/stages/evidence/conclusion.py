"""The rule's verdict on the weighed items, and its citations."""

from collections.abc import Sequence

from factlight import Citation, Evidence, EvidenceItem, Verdict
from factlight_server.stages.evidence.curve import percent
from factlight_server.stages.evidence.explanation import closest
from factlight_server.stages.evidence.paper_rule import decide_as_the_paper
from factlight_server.stages.evidence.rule import (
    SIDE_OF_VERDICT,
    Rule,
    decide,
    heard,
    is_credible,
    is_highly_rated,
    outlet_of,
    share,
)


def conclude(items: Sequence[EvidenceItem], rule: Rule, *, as_the_paper: bool = False) -> Evidence:
    verdict, case = decide_as_the_paper(items) if as_the_paper else decide(items, rule)
    return Evidence(
        verdict=verdict,
        confidence=0 if verdict == "uncertain" else percent(rule.chance(items, verdict)),
        decisive=case.startswith("strong_"),
        rule=case,
        single_source=rests_on_one_source([item for item in items if item.stance == SIDE_OF_VERDICT.get(verdict)]),
        support=round(share(heard(items), "real"), 3),
        contradiction=round(share(heard(items), "fake"), 3),
        items=list(items),
    )


def rests_on_one_source(items: Sequence[EvidenceItem]) -> bool:
    """One outlet, and not a highly rated one."""
    counted = list(filter(is_credible, items))
    return len(set(map(outlet_of, counted))) == 1 and not any(map(is_highly_rated, counted))


def citations(evidence: Evidence, verdict: Verdict, *, or_closest: bool = False) -> list[Citation]:
    """The items on the verdict's side; for `uncertain`, those on either side, or else the one that came closest."""
    sides = [SIDE_OF_VERDICT[verdict]] if verdict in SIDE_OF_VERDICT else SIDE_OF_VERDICT.values()
    sided = [item for item in evidence.items if item.stance in sides]
    return list(map(cite, sided or (closest(evidence.items) if or_closest else [])))


def cite(item: EvidenceItem) -> Citation:
    return Citation(id=item.id, url=item.url, title=item.title, quote=item.quote)
