"""What each stage's result does to the check: its verdict, its wording and its warnings."""

import secrets
from datetime import UTC, datetime

from msgspec.structs import replace

from factlight import Check, Coverage, Final, Notice, Screen, Source
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.notices import Effect, with_effect
from factlight_server.stages.evidence.claim import is_sensational
from factlight_server.stages.evidence.conclusion import citations, cite, rests_on_one_source
from factlight_server.stages.evidence.explanation import explain, finding
from factlight_server.stages.evidence.reading import quoted
from factlight_server.stages.evidence.stage import EvidenceResult
from factlight_server.stages.evidence.statements import MAX_SENTENCES
from factlight_server.stages.panel.confidence import Calibration
from factlight_server.stages.panel.result import PanelResult
from factlight_server.stages.screen.scoring import explain as explain_screen
from factlight_server.stages.video.footage import explain as explain_footage
from factlight_server.stages.video.stage import VideoResult
from factlight_server.store.filing import first_words


def warned(check: Check, *warnings: Notice) -> Check:
    """A warning takes the place of an earlier one of its code."""
    return replace(check, warnings=list({one.code: one for one in (*check.warnings, *warnings)}.values()))


def moved_on(check: Check, stage: str | None) -> Check:
    """Owing `stage`, or finished if that is None."""
    cited = {citation.id for citation in check.citations if check.verdict != "uncertain"}
    return replace(
        check,
        stage=stage,
        status="running" if stage else "done",
        single_source=rests_on_one_source(
            [item for item in check.evidence.items if item.id in cited] if check.evidence else []
        ),
        checked_at=datetime.now(UTC),
    )


def failed(check: Check, cause: str) -> Check:
    return replace(moved_on(warned(check, notices.STAGE_FAILED(cause=cause)), None), status="failed")


def after_screen(subject: Subject, screen: Screen, source: Source | None) -> Check:
    warnings = [notices.SATIRE()] if source and source.satire else []
    warnings += [notices.NO_FOOTAGE()] if subject.kind == "video" and not subject.has_footage else []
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
    check = warned(replace(check, image=result.image), *result.warnings)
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
    checked = max(1, result.claims.in_main) + len(others) if main.claim.text else 0
    check = replace(check, coverage=Coverage(claims=max(checked, result.claims.found), checked=checked))
    if len(result.claims.statements) == MAX_SENTENCES:
        check = warned(check, notices.TEXT_CUT(sentences=MAX_SENTENCES))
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
        sources = [item for item in evidence.items if item.id in judge.citations]
        cited, reason = list(map(cite, sources)), finding("The AI review", verdict, sources)
    confidence = confidence if result.confidence is None else result.confidence
    check = replace(check, verdict=verdict, confidence=confidence, basis="panel", justification=reason, citations=cited)
    check = replace(_as_the_articles(subject, check), final=result.final)
    return _settled_by(result.final, subject, check, calibration) if result.final and final_settles else check


def as_the_paper_accuses(check: Check) -> Check:
    """Eq. 9's fake without a contradicting passage."""
    grounds = with_effect(check.warnings, Effect.FAKE_BY_THE_PAPER)
    if check.status != "done" or check.verdict != "uncertain" or not grounds:
        return check
    return replace(check, verdict="fake", justification=f"{grounds[0].message} The paper preset calls that fake.")


def _settled_by(final: Final, subject: Subject, check: Check, calibration: Calibration) -> Check:
    """The classifier settles only an open claim, and only on a side that a passage takes."""
    assert check.evidence
    cited = citations(check.evidence, final.verdict)
    if check.verdict != "uncertain" or not cited:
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
    """The main claim's verdict is the article's, with two exceptions that leave it open."""
    if subject.own_evidence_only and (wrong := [one for one in check.other_claims if one.evidence.verdict == "fake"]):
        # A writer stands by every sentence of a draft.
        evidence = wrong[0].evidence
        reason = f"{quoted(wrong[0].claim.text)} {explain(evidence)}"
        return replace(
            check,
            verdict="fake",
            confidence=evidence.confidence,
            justification=reason,
            citations=citations(evidence, "fake"),
        )
    if subject.is_debunk and not (subject.claim or subject.own_evidence_only):
        return _left_open(check, notices.DEBUNK()) if check.verdict == "fake" else check
    # A sentence picked from the body may be one that the article only reports, so it accuses nobody.
    if any(other.evidence.verdict == "fake" for other in check.other_claims):
        return (_left_open if check.verdict == "real" else warned)(check, notices.CLAIM_CONTRADICTED())
    return check


def _left_open(check: Check, reason: Notice) -> Check:
    return warned(replace(check, verdict="uncertain", confidence=0), reason)
