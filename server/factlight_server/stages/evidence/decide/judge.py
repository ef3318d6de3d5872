"""How far the judge may move the evidence stage's verdict: by a rule that was fitted for it, or else within bounds."""

from collections.abc import Sequence

from factlight import Evidence, EvidenceItem, Judgement, Verdict
from factlight_server.stages.evidence.decide.decision import FACT_CHECK
from factlight_server.stages.evidence.decide.judge_rule import JudgeRule
from factlight_server.stages.evidence.decide.signals import SIDE_OF_VERDICT
from factlight_server.stages.evidence.gather.trust import LOW
from factlight_server.stages.evidence.thresholds import CONFIRMED_FROM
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
        rule.decide(evidence, judge)
        if rule
        else (ruling(evidence, judge.verdict, judge.citations, full=method.full_authority), None)
    )
    # Whatever the judge's authority, wording alone makes no claim fake.
    contradicted = any(item.id in judge.citations and item.stance == "contradicts" for item in evidence.items)
    if after_persuasion and (verdict != judge.verdict or (verdict == "fake" and not contradicted)):
        return "uncertain", 0
    return verdict, confidence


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
    # Dissent must cite some ground in the evidence, or a line planted in a page could cancel any verdict.
    if judged != evidence.verdict and any(_casts_doubt(item, evidence.verdict) for item in items):
        return "uncertain"
    return evidence.verdict


def _confirms(item: EvidenceItem, verdict: Verdict) -> bool:
    sure = max(item.p_supports, item.p_contradicts) >= CONFIRMED_FROM
    return sure and item.stance == SIDE_OF_VERDICT.get(verdict) and item.trust != LOW


def _casts_doubt(item: EvidenceItem, verdict: Verdict) -> bool:
    return item.trust != LOW and item.stance not in ("neutral", SIDE_OF_VERDICT[verdict])
