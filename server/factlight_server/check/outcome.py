"""What each stage's result does to the check: its verdict, its wording and its warnings."""

import secrets
from datetime import UTC, datetime
from typing import Literal

from msgspec.structs import replace

from factlight import Check, Coverage, Evidence, EvidenceItem, Final, Judgement, Notice, Screen, Source
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.notices import Effect, with_effect
from factlight_server.stages.evidence.decide.decision import FACT_CHECK, citations, cite, rests_on_one_source
from factlight_server.stages.evidence.decide.explanation import explain, finding
from factlight_server.stages.evidence.stage import EvidenceResult
from factlight_server.stages.evidence.state.statements import MAX_SENTENCES, READ_CHARS
from factlight_server.stages.panel.confidence import Calibration
from factlight_server.stages.panel.result import PanelResult
from factlight_server.stages.screen.scoring import explain as explain_screen
from factlight_server.stages.video.footage import explain as explain_footage
from factlight_server.stages.video.stage import VideoResult
from factlight_server.store.filing import first_words
from factlight_server.text.headlines import is_sensational
from factlight_server.text.quoting import quoted

_ANSWERS: dict[str, Literal["yes", "no"]] = {"real": "yes", "fake": "no"}
_EVEN_ODDS = 50


def warned(check: Check, *warnings: Notice) -> Check:
    """A warning takes the place of an earlier one of its code."""
    return replace(check, warnings=list({one.code: one for one in (*check.warnings, *warnings)}.values()))


def moved_on(check: Check, stage: str | None) -> Check:
    """Owing `stage`, or finished if that is None."""
    cited = {citation.id for citation in check.citations if check.verdict != "uncertain"}
    weighed = [*filter(None, [check.evidence]), *(other.evidence for other in check.other_claims)]
    items = [item for evidence in weighed if evidence.rule != FACT_CHECK for item in evidence.items]
    return replace(
        check,
        stage=stage,
        status="running" if stage else "done",
        single_source=rests_on_one_source([item for item in items if item.id in cited]),
        checked_at=datetime.now(UTC),
    )


def failed(check: Check, cause: str) -> Check:
    return replace(moved_on(warned(check, notices.STAGE_FAILED(cause=cause)), None), status="failed")


def after_screen(subject: Subject, screen: Screen, source: Source | None) -> Check:
    warnings = [notices.SATIRE()] if source and source.satire else []
    warnings += [notices.NO_FOOTAGE()] if subject.kind == "video" and not (subject.frames or subject.video) else []
    return Check(
        id=secrets.token_hex(12),
        status="running",
        kind=subject.kind,
        title=subject.title or None,
        url=subject.url or None,
        first_words=None if subject.title else first_words(subject.text),
        own_claim=subject.claim or None,
        private=subject.private,
        own_evidence_only=subject.own_evidence_only,
        draft=f"{subject.title}\n\n{subject.text}".strip() if subject.is_draft else None,
        verdict=screen.verdict,
        confidence=_confidence(screen.p_fake) if screen.sure else 0,
        basis="screen",
        justification=explain_screen(screen),
        screen=screen,
        source=source,
        warnings=warnings,
        checked_at=datetime.now(UTC),
    )


def after_video(check: Check, result: VideoResult) -> Check:
    """A mismatch is a warning. Only a model trained on authenticity labels gives a verdict."""
    footage = result.footage
    is_sure = footage.verdict != "uncertain"
    check = replace(
        check,
        footage=footage,
        verdict=footage.verdict,
        confidence=_confidence(footage.p_mismatch) if is_sure else 0,
        justification=explain_footage(footage),
        warnings=[warning for warning in check.warnings if not notices.FOOTAGE_MISMATCH.is_of(warning)],
    )
    mismatch = [notices.FOOTAGE_MISMATCH()] if footage.finding == "mismatch" and not is_sure else []
    return warned(check, *result.warnings, *mismatch)


def after_evidence(subject: Subject, check: Check, result: EvidenceResult) -> Check:
    check = warned(replace(check, image=result.image, searched=result.searched), *result.warnings)
    main, *others = result.weighed
    evidence = main.evidence
    check = replace(
        check,
        claim=main.claim if main.claim.text else None,
        other_claims=others,
        evidence=evidence,
        verdict=evidence.verdict,
        confidence=evidence.confidence,
        basis="evidence",
        justification=explain(evidence),
        citations=citations(evidence, evidence.verdict),
    )
    checked, picked = bool(main.claim.text) + len(others), result.claims
    found = bool(picked.main.text) + len(picked.further) + len(picked.rest)
    check = replace(check, coverage=Coverage(claims=max(checked, found), checked=checked))
    if len(picked.statements) == MAX_SENTENCES or len(subject.text) > READ_CHARS:
        check = warned(check, notices.TEXT_CUT(sentences=len(picked.statements)))
    if evidence.rule == "weak_support":
        check = warned(check, notices.WEAK_SUPPORT())
    if evidence.rule in ("thin", "other_subject", "no_evidence") and is_sensational(subject.title):
        check = warned(check, notices.SENSATIONAL())
    return _as_the_articles(subject, check)


def during_panel(check: Check, result: PanelResult) -> Check:
    shown = replace(
        check, evidence=result.evidence, panel=result.panel, persuasion=result.persuasion or check.persuasion
    )
    return warned(shown, *result.warnings)


def after_panel(
    subject: Subject, check: Check, result: PanelResult, calibration: Calibration, *, final_settles: bool
) -> Check:
    check = during_panel(check, result)
    if not (result.panel and (judge := result.panel.judge)):
        return check
    evidence, verdict = result.evidence, result.verdict
    cited, confidence = citations(evidence, verdict), calibration.confidence(verdict, evidence, judge)
    if verdict == evidence.verdict:
        confidence = confidence if calibration.knows_the_judge else evidence.confidence
        reason = f"{explain(evidence)} The AI review agrees." if judge.accepted else explain(evidence)
    elif verdict == "uncertain":
        reason = explain(replace(evidence, verdict=verdict, rule="thin")) + " The AI review has doubts."
    else:
        sources = _quoted_by(judge, evidence) or [item for item in evidence.items if item.id in judge.citations]
        cited, reason = list(map(cite, sources)), finding("The AI review", verdict, sources)
        # The evidence's own leaning says little of a verdict that the reader did not find.
        confidence = confidence if calibration.knows_the_judge else max(confidence, _EVEN_ODDS)
    if judge.accepted and judge.explanation and evidence.rule != FACT_CHECK:
        quoted_ones = list(map(cite, _quoted_by(judge, evidence)))
        reason, cited = (
            judge.explanation,
            [*quoted_ones, *(one for one in cited if one.id not in {q.id for q in quoted_ones})],
        )
    confidence = confidence if result.confidence is None else result.confidence
    check = replace(check, verdict=verdict, confidence=confidence, basis="panel", justification=reason, citations=cited)
    check = replace(_as_the_articles(subject, check), final=result.final)
    return _settled_by(result.final, subject, check, calibration) if result.final and final_settles else check


def answered(check: Check) -> Check:
    """Applied after every stage, since each writes its own justification."""
    is_asked = check.claim is not None and check.claim.form == "yes_no"
    answer = _ANSWERS.get(check.verdict) if is_asked else None
    opening = f"{answer.title()}. " if answer else ""
    return replace(check, answer=answer, justification=opening + check.justification.removeprefix(opening))


def as_the_paper_accuses(check: Check) -> Check:
    """Eq. 9's fake without a contradicting passage."""
    grounds = with_effect(check.warnings, Effect.FAKE_BY_THE_PAPER)
    if check.status != "done" or check.verdict != "uncertain" or not grounds:
        return check
    return replace(check, verdict="fake", justification=f"{grounds[0].message} The paper preset calls that fake.")


def _quoted_by(judge: Judgement, evidence: Evidence) -> list[EvidenceItem]:
    """Each with the judge's first quotation as its own. An item's place is that of the reader's."""
    words = {one.id: one.words for one in reversed(judge.quotes)}
    return [
        item if item.quote == words[item.id] else replace(item, quote=words[item.id], place=None)
        for item in evidence.items
        if item.id in words
    ]


def _settled_by(final: Final, subject: Subject, check: Check, calibration: Calibration) -> Check:
    """The classifier settles only an open claim, and only on a side that a passage takes."""
    assert check.evidence
    cited = citations(check.evidence, final.verdict)
    if check.verdict != "uncertain" or not cited or check.evidence.rule == FACT_CHECK:
        return check
    settled = replace(
        check,
        verdict=final.verdict,
        confidence=calibration.confidence(final.verdict, check.evidence, check.panel.judge if check.panel else None),
        justification=finding(
            "A last reading", final.verdict, [one for one in check.evidence.items if cite(one) in cited]
        ),
        citations=cited,
        final=replace(final, decided=True),
    )
    return settled if _as_the_articles(subject, settled).verdict == final.verdict else check


def _confidence(probability: float) -> int:
    return min(99, round(100 * max(probability, 1 - probability)))


def _as_the_articles(subject: Subject, check: Check) -> Check:
    """The main claim's verdict is the text's, unless another of its claims stands in the way."""
    if subject.is_debunk and not (subject.claim or subject.own_evidence_only):
        return _left_open(check, notices.DEBUNK()) if check.verdict == "fake" else check
    if check.verdict == "fake":
        return check
    if wrong := next((one for one in check.other_claims if one.evidence.verdict == "fake"), None):
        evidence = wrong.evidence
        reason = f"One of its claims is contradicted: {quoted(wrong.claim.text)} {explain(evidence)}"
        check = replace(check, justification=reason, citations=citations(evidence, "fake"))
        # A writer stands by every sentence of a draft or a post. An article may only report the one that we picked.
        if subject.own_evidence_only or subject.is_of_one_claim:
            return replace(check, verdict="fake", confidence=evidence.confidence)
        return _left_open(check, notices.CLAIM_CONTRADICTED())
    is_rated = check.evidence is not None and check.evidence.rule == FACT_CHECK
    if subject.is_of_one_claim and check.verdict == "real" and not is_rated:
        if open_ := next((one for one in check.other_claims if one.evidence.verdict != "real"), None):
            reason = f"{check.justification} But another of its claims is not settled: {quoted(open_.claim.text)}"
            return replace(check, verdict="uncertain", confidence=0, justification=reason)
        if check.coverage and check.coverage.checked < check.coverage.claims and not subject.every_claim:
            return replace(check, verdict="uncertain", confidence=0)
        return replace(
            check, confidence=min([check.confidence, *(one.evidence.confidence for one in check.other_claims)])
        )
    return check


def _left_open(check: Check, reason: Notice) -> Check:
    return warned(replace(check, verdict="uncertain", confidence=0), reason)
