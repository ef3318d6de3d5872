"""What each stage's result does to the check: its verdict, its wording, and the stage that comes next."""

from datetime import UTC, datetime

from msgspec.structs import replace

from factlight import Check, Citation, Final, Footage, Notice, Verdict, WeighedClaim
from factlight_server.evidence.claim import is_sensational
from factlight_server.evidence.explanation import explain
from factlight_server.evidence.stage import citations, cite, rests_on_one_source
from factlight_server.panel.confidence import Calibration
from factlight_server.subject import Subject
from factlight_server.video.footage import explain as explain_footage

_SATIRE = Notice("satire", "This outlet publishes satire, which is not meant as fact.")
_DEBUNK = Notice(
    "debunk", "The article seems to examine this claim rather than make it, so it is not judged by the claim."
)
_OTHER_CLAIM = Notice("claim_contradicted", "The evidence contradicts another of its claims.")
_WEAK_SUPPORT = Notice("weak_support", "The only support comes from sources of low reliability.")
_SENSATIONAL = Notice("sensational", "The headline is sensational, and no evidence settles it.")
_NO_FOOTAGE = Notice("footage_not_checked", "No frames or file came, so only the words were examined.")
_MISMATCH = Notice("footage_mismatch", "The footage may belong to another story than the title's.")


def warned(check: Check, notice: Notice) -> Check:
    return replace(check, warnings=[*(old for old in check.warnings if old.code != notice.code), notice])


def finished(check: Check) -> Check:
    return _next(check, None)


def failed(check: Check, notice: Notice) -> Check:
    return replace(finished(warned(check, notice)), status="failed")


def after_screen(subject: Subject, check: Check) -> Check:
    if check.source and check.source.satire:
        check = warned(check, _SATIRE)
    if subject.has_footage:
        is_whole = check.footage and subject.depth == "screen"
        return _next(check, None if is_whole else "video")
    if subject.kind == "video":
        check = warned(check, _NO_FOOTAGE)
    assert check.screen
    reason = check.screen.abstention.code if check.screen.abstention else None
    # Later stages have nothing to work on in a page that is no article.
    answered = check.screen.sure or reason == "not_an_article"
    stops = subject.depth == "screen" or (subject.depth == "auto" and answered and not subject.claim)
    return _next(check, None if stops else "evidence")


def with_footage(check: Check, footage: Footage) -> Check:
    """A mismatch is a warning. Only a model trained on authenticity labels gives a verdict."""
    is_sure, reason = footage.verdict != "uncertain", explain_footage(footage)
    check = replace(
        check,
        footage=footage,
        verdict=footage.verdict,
        confidence=min(99, round(100 * max(footage.p_mismatch, 1 - footage.p_mismatch))) if is_sure else 0,
        justification=reason,
        warnings=[warning for warning in check.warnings if warning.code != _MISMATCH.code],
    )
    return warned(check, _MISMATCH) if footage.finding == "mismatch" and not is_sure else check


def after_video(subject: Subject, check: Check) -> Check:
    answered = check.verdict != "uncertain" and subject.depth == "auto" and not subject.claim
    return _next(check, None if answered or subject.depth == "screen" else "evidence")


def in_unknown_language(check: Check) -> Check:
    notice = Notice("unsupported_language", "The claim is not in English, the only language the models know.")
    check = replace(check, verdict="uncertain", confidence=0, justification=notice.message)
    return finished(warned(check, notice))


def after_evidence(subject: Subject, check: Check, claims: list[WeighedClaim]) -> Check:
    evidence = claims[0].evidence
    check = replace(
        check,
        claim=claims[0].claim if claims[0].claim.text else None,
        other_claims=claims[1:],
        evidence=evidence,
        verdict=evidence.verdict,
        confidence=evidence.confidence,
        basis="evidence",
        justification=explain(evidence),
        citations=citations(evidence, evidence.verdict),
    )
    if evidence.rule == "weak_support":
        check = warned(check, _WEAK_SUPPORT)
    if evidence.rule in ("thin", "other_subject", "no_evidence") and is_sensational(subject.title):
        check = warned(check, _SENSATIONAL)
    # With no evidence the panel could only say `uncertain` again, minutes later.
    worth_a_panel = subject.depth == "auto" and evidence.items and not evidence.decisive
    return _next(
        _tempered(subject, check), "panel" if check.claim and (worth_a_panel or subject.depth == "panel") else None
    )


def after_panel(subject: Subject, check: Check, verdict: Verdict, calibration: Calibration) -> Check:
    assert check.evidence and check.panel and check.panel.judge
    evidence, judge = check.evidence, check.panel.judge
    cited, confidence = citations(evidence, verdict), calibration.confidence(verdict, evidence, judge)
    if verdict == evidence.verdict:
        opinion = "agrees" if judge.accepted else "saw it otherwise, but without the evidence to change it"
        confidence = confidence if calibration.knows_the_judge else evidence.confidence
        reason = f"{explain(evidence)} The panel {opinion}."
    elif verdict == "uncertain":
        reason = f"{explain(evidence)} The panel doubts this, so the claim is left open."
    else:
        cited = [cite(item) for item in evidence.items if item.id in judge.citations]
        reason = _finding("The panel", verdict, cited)
    check = replace(check, verdict=verdict, confidence=confidence, basis="panel", justification=reason, citations=cited)
    return _tempered(subject, check)


def after_final(subject: Subject, check: Check, final: Final, calibration: Calibration, *, settles: bool) -> Check:
    """Even where it may, the classifier settles only an open claim, and only on a side that a passage takes."""
    assert check.evidence
    cited = citations(check.evidence, final.verdict)
    if not (settles and check.verdict == "uncertain" and cited):
        return replace(check, final=final)
    settled = replace(
        check,
        verdict=final.verdict,
        confidence=calibration.confidence(final.verdict, check.evidence, check.panel.judge if check.panel else None),
        justification=_finding("The final classifier", final.verdict, cited),
        citations=cited,
        final=replace(final, decided=True),
    )
    return settled if _tempered(subject, settled).verdict == final.verdict else replace(check, final=final)


def as_the_paper_accuses(check: Check) -> Check:
    """Eq. 9's fake without a contradicting passage."""
    grounds = [warning.message for warning in check.warnings if warning in (_WEAK_SUPPORT, _SENSATIONAL)]
    if check.status != "done" or check.verdict != "uncertain" or not grounds:
        return check
    return replace(check, verdict="fake", justification=f"{grounds[0]} The paper preset calls that fake.")


def _finding(by: str, verdict: Verdict, cited: list[Citation]) -> str:
    finding = "supports" if verdict == "real" else "contradicts"
    return f"{by} finds that the evidence {finding} the claim: {''.join(f'[{one.id}]' for one in cited)}."


def _tempered(subject: Subject, check: Check) -> Check:
    """The main claim's verdict is the article's, with two exceptions that leave it open."""
    if subject.is_debunk and not subject.claim:
        return _left_open(check, _DEBUNK) if check.verdict == "fake" else check
    # A sentence picked from the body may be one that the article only reports, so it accuses nobody.
    if any(other.evidence.verdict == "fake" for other in check.other_claims):
        return _left_open(check, _OTHER_CLAIM) if check.verdict == "real" else warned(check, _OTHER_CLAIM)
    return check


def _left_open(check: Check, reason: Notice) -> Check:
    return warned(replace(check, verdict="uncertain", confidence=0), reason)


def _next(check: Check, stage: str | None) -> Check:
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
