"""The one decision on a claim's readings, and its citations."""

from collections.abc import Sequence

from msgspec.structs import replace

from factlight import Citation, Claim, Evidence, EvidenceItem, Verdict
from factlight_server import notices
from factlight_server.models.curve import percent
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.stages.evidence.decide.paper_rule import by_the_paper
from factlight_server.stages.evidence.decide.rule import Decision, Rule, by_rule
from factlight_server.stages.evidence.decide.signals import (
    OPPOSITE,
    SIDE_OF_VERDICT,
    counted_documents,
    is_highly_rated,
    leaning,
    outlet_of,
    share,
)
from factlight_server.stages.evidence.decide.timing import in_time, is_about_the_present
from factlight_server.stages.evidence.gather.trust import LOW
from factlight_server.stages.evidence.thresholds import DOCUMENTS_FOR_A_QUESTION
from factlight_server.text.quoting import quoted

FACT_CHECK, OPEN_QUESTION = "fact_check", "open_question"
# Of documents that take no side, those that came closest.
_CLOSEST_FIRST = (
    notices.SAYS_BOTH,
    notices.COMPARED,
    notices.OTHER_NAME,
    notices.PARTIAL,
    notices.HEARSAY,
    notices.RATED,
    notices.OTHER_TIME,
    notices.OTHER_SUBJECT,
)


def decide(claim: Claim, items: Sequence[EvidenceItem], rule: Rule, *, as_the_paper: bool = False) -> Evidence:
    if claim.form == "open":
        verdict, case, chance = Decision("uncertain", OPEN_QUESTION)
    elif rulings := fact_checks_in(items):
        verdict, case, chance = _by_fact_checks(rulings, items)
    elif as_the_paper:
        verdict, case, chance = by_the_paper(items)
    else:
        verdict, case, chance = by_rule(items := in_time(claim, items), rule)
    own = [item for item in items if item.stance == SIDE_OF_VERDICT.get(verdict)]
    dates = [item.date for item in own if item.date and item.trust != LOW]
    return Evidence(
        verdict=verdict,
        confidence=0 if verdict == "uncertain" else percent(chance),
        decisive=case.startswith("strong_") or case in (FACT_CHECK, OPEN_QUESTION),
        rule=case,
        single_source=case != FACT_CHECK and rests_on_one_source(own),
        as_of=max(dates) if dates and is_about_the_present(claim) else None,
        support=round(share(counted_documents(items), "real"), 3),
        contradiction=round(share(counted_documents(items), "fake"), 3),
        items=list(items),
    )


def over_parts(found: Sequence[Evidence], parts: Sequence[str]) -> Evidence:
    """A sentence is as good as its worst part. An open one is named."""
    order = ["fake", "uncertain", "real"]
    worst, part = min(zip(found, parts, strict=True), key=lambda one: (order.index(one[0].verdict), one[0].confidence))
    if worst.verdict == "real":
        sided = {item.quote: item for one in found for item in one.items if item.stance == "supports"}
        return replace(worst, items=[replace(item, id=number) for number, item in enumerate(sided.values(), 1)])
    if worst.verdict == "fake" or all(one.verdict == "uncertain" for one in found):
        return worst
    item = next(item for one in found for item in one.items if item.stance == "supports")
    reason = notices.PART_MISSING(part=quoted(part))
    return replace(worst, rule="thin", items=[replace(item, id=1, stance="neutral", p_supports=0, reason=reason)])


def fact_checks_in(items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    """The library's. Any page may carry a rating, so one that a search found counts only as its site does."""
    return [item for item in items if notices.RATED.is_of(item.reason) and item.origin == "library"]


def _by_fact_checks(rulings: Sequence[EvidenceItem], items: Sequence[EvidenceItem]) -> Decision:
    sides = {item.stance for item in rulings}
    verdict = next((one for one, side in SIDE_OF_VERDICT.items() if sides == {side}), None)
    if verdict is None:
        return Decision("uncertain", FACT_CHECK)
    # What was false may have come true since.
    checked_on = max((item.date for item in rulings if item.date), default=None)
    later = [item for item in items if checked_on and item.date and item.date > checked_on]
    if any(
        one.stance == SIDE_OF_VERDICT[OPPOSITE[verdict]] and one.scores.credibility > credibility(None) for one in later
    ):
        return Decision("uncertain", FACT_CHECK)
    return Decision(verdict, FACT_CHECK, max(leaning(item, verdict) for item in rulings))


def rests_on_one_source(items: Sequence[EvidenceItem]) -> bool:
    """One outlet, and not a highly rated one."""
    counted = [item for item in items if item.trust != LOW]
    return len(set(map(outlet_of, counted))) == 1 and not any(map(is_highly_rated, counted))


def citations(evidence: Evidence, verdict: Verdict, *, or_closest: bool = False) -> list[Citation]:
    """The items on the verdict's side; for `uncertain`, those on either side, or else the one that came closest."""
    if evidence.rule == FACT_CHECK:
        return list(map(cite, fact_checks_in(evidence.items)))
    if evidence.rule == OPEN_QUESTION:
        return list(map(cite, evidence.items[:DOCUMENTS_FOR_A_QUESTION]))
    sides = [SIDE_OF_VERDICT[verdict]] if verdict in SIDE_OF_VERDICT else SIDE_OF_VERDICT.values()
    sided = sorted((item for item in evidence.items if item.stance in sides), key=strength, reverse=True)
    return list(map(cite, sided or (closest(evidence.items) if or_closest else [])))


def strength(item: EvidenceItem) -> tuple[float, float]:
    return item.scores.credibility, max(item.p_supports, item.p_contradicts)


def closest(items: Sequence[EvidenceItem]) -> list[EvidenceItem]:
    return [item for kind in _CLOSEST_FIRST for item in items if kind.is_of(item.reason)][:1]


def cite(item: EvidenceItem) -> Citation:
    return Citation(id=item.id, url=item.url, title=item.title, quote=item.quote, place=item.place, credit=item.credit)
