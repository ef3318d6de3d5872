"""How far the judge may move the evidence stage's verdict: by a rule fitted for it, or else by its quotations."""

from factlight import Evidence, EvidenceItem, Judgement, Verdict
from factlight_server.stages.evidence.decide.decision import FACT_CHECK
from factlight_server.stages.evidence.decide.judge_rule import JudgeRule
from factlight_server.stages.evidence.decide.signals import OPPOSITE, SIDE_OF_VERDICT, is_highly_rated
from factlight_server.stages.evidence.gather.trust import LOW, TRUSTED
from factlight_server.stages.method import Method


def with_judge(
    evidence: Evidence, judge: Judgement, method: Method, rule: JudgeRule | None, *, after_persuasion: bool
) -> tuple[Verdict, int | None]:
    """The verdict, and its confidence if the rule gives one."""
    if not method.shows_evidence:
        return judge.verdict, None
    if evidence.rule == FACT_CHECK:
        return evidence.verdict, evidence.confidence
    verdict, confidence = (
        rule.decide(evidence, judge) if rule else (ruling(evidence, judge, full=method.full_authority), None)
    )
    # Whatever the judge's authority, wording alone makes no claim fake.
    cited = [item for item in evidence.items if item.id in judge.citations]
    contradicted = judge.quotes or any(item.stance == "contradicts" for item in cited)
    if after_persuasion and (verdict != judge.verdict or (verdict == "fake" and not contradicted)):
        return "uncertain", 0
    return verdict, confidence


def ruling(evidence: Evidence, judge: Judgement, *, full: bool) -> Verdict:
    judged, items = judge.verdict, [item for item in evidence.items if item.id in judge.citations]
    if full:
        if judged == "uncertain" or items:
            return judged
        return judged if judged == evidence.verdict else "uncertain"
    if judge.quotes and not _is_outranked(evidence, judge):
        return judged
    # Dissent must cite some ground in the evidence, or a line planted in a page could cancel any verdict.
    is_disputed = evidence.verdict not in ("uncertain", judged)
    return (
        "uncertain" if is_disputed and any(_casts_doubt(one, evidence.verdict) for one in items) else evidence.verdict
    )


def _is_outranked(evidence: Evidence, judge: Judgement) -> bool:
    """Anyone can put a page on the open web, so it prevails against no better source, and is no answer to a debunk."""
    own = max(_rank(item) for item in evidence.items if item.id in {one.id for one in judge.quotes})
    other_side = SIDE_OF_VERDICT[OPPOSITE[judge.verdict]]
    against = [item for item in evidence.items if item.stance == other_side and item.trust != LOW]
    return any(_rank(item) > own or (item.refutes and not own) for item in against)


def _rank(item: EvidenceItem) -> int:
    return 2 if is_highly_rated(item) else int(item.trust == TRUSTED)


def _casts_doubt(item: EvidenceItem, verdict: Verdict) -> bool:
    return item.trust != LOW and item.stance not in ("neutral", SIDE_OF_VERDICT[verdict])
