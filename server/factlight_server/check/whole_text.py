"""What the claims of a text together do to its verdict, and how many of them a verdict covers."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from factlight import Check, Coverage, Notice, Sentence, Verdict
from factlight_server import notices
from factlight_server.check.outcome import warned
from factlight_server.inputs.subject import Subject
from factlight_server.stages.evidence.decide.decision import FACT_CHECK
from factlight_server.stages.evidence.decide.explanation import explain_briefly
from factlight_server.stages.evidence.state.statements import Statement
from factlight_server.text.quoting import quoted

_COVERS = re.compile(r" This covers \d+ of the \d+ claims in the text\.")
_NOT_CLAIMS = {"opinion": "opinion", "question": "a question", "greeting": "a greeting or a request"}
_STILL_CLAIMS = (notices.WAITING, notices.OVER_LIMIT, notices.OTHER_LANGUAGE)
_SKIPPED_SHOWN = 5
_LATER_CLAIMS = "It has no main claim, so each of its claims has a verdict of its own."
_TOLD: dict[Verdict, str] = {"real": "supported", "fake": "contradicted", "uncertain": "not settled"}


def with_coverage(check: Check) -> Check:
    """Applied after every stage, since each writes its own justification."""
    if not check.coverage or check.coverage.claims < 2 or check.sentences:
        return check
    covers = f" This covers {check.coverage.checked} of the {check.coverage.claims} claims in the text."
    return replace(check, justification=_COVERS.sub("", check.justification) + covers)


def if_nothing_to_check(check: Check, statements: Sequence[Statement]) -> Check:
    is_rated = check.evidence and check.evidence.rule == FACT_CHECK
    if not check.coverage or check.coverage.claims or check.coverage.checked or not statements or is_rated:
        return check
    kinds = [told for kind, told in _NOT_CLAIMS.items() if any(one.kind == kind for one in statements)]
    cause = f"only {' and '.join(kinds)}." if kinds else "no statement was found."
    notice = notices.NOTHING_TO_CHECK(cause=cause)
    return warned(replace(check, justification=notice.message), notice)


def with_sentences(subject: Subject, check: Check, sentences: list[Sentence]) -> Check:
    """While they are being checked. If every claim was asked for, the headline's verdict must not pass for all."""
    checked = len(_headline(check)) + sum(one.verdict is not None for one in sentences)
    left = sum(kind.is_of(one.reason) for one in sentences for kind in _STILL_CLAIMS)
    check = replace(check, sentences=sentences, coverage=Coverage(claims=checked + left, checked=checked))
    if checked and any(map(notices.NOTHING_TO_CHECK.is_of, check.warnings)):
        warnings = [one for one in check.warnings if not notices.NOTHING_TO_CHECK.is_of(one)]
        check = replace(check, warnings=warnings, justification=_LATER_CLAIMS)
    if not subject.every_claim:
        return _unless_contradicted(subject, replace(check, justification=_COVERS.sub("", check.justification)))
    progress = f"{checked} of {checked + left} claims have been checked."
    return replace(check, verdict="uncertain", confidence=0, justification=progress)


def _unless_contradicted(subject: Subject, check: Check) -> Check:
    """A recording keeps its main claim's verdict, but no tick covers a false sentence."""
    wrong = next((one for one in check.sentences if one.verdict == "fake"), None)
    is_told = check.verdict == "fake" or any(map(notices.CLAIM_CONTRADICTED.is_of, check.warnings))
    if not wrong or is_told or subject.is_debunk:
        return check
    reason = f"One of its claims is contradicted: {quoted(wrong.text)} {wrong.reason.message}"
    check = replace(check, verdict="uncertain", confidence=0, justification=reason, citations=[])
    return warned(check, notices.CLAIM_CONTRADICTED())


def over_all_claims(subject: Subject, check: Check) -> Check:
    """A tick needs every claim supported. Outside a draft, one contradicted sentence among many accuses no text."""
    checked = [*_headline(check), *(one for one in check.sentences if one.verdict)]
    if not (subject.every_claim and check.sentences and checked) or not (coverage := check.coverage):
        return check
    if check.evidence and check.evidence.rule == FACT_CHECK and check.verdict == "fake":
        return check
    counts = Counter(one.verdict for one in checked)
    verdict: Verdict = "uncertain"
    if counts["real"] == coverage.claims and not any(map(notices.TEXT_CUT.is_of, check.warnings)):
        verdict = "real"
    elif counts["fake"] and subject.is_debunk and not subject.own_evidence_only:
        check = warned(check, notices.DEBUNK())
    elif counts["fake"] and (subject.own_evidence_only or _is_mostly_false(check, checked, counts)):
        verdict = "fake"
    elif counts["fake"]:
        check = warned(check, notices.SOME_CLAIM_CONTRADICTED())
    own = [one.confidence for one in checked if one.verdict == verdict]
    return replace(
        check,
        verdict=verdict,
        confidence=(min if verdict == "real" else max)(own, default=0),
        justification=_tally(checked, coverage) + (_skipped(check.sentences) if subject.own_evidence_only else ""),
        citations=check.citations if check.claim and checked[0].verdict == verdict else [],
    )


def _is_mostly_false(check: Check, checked: Sequence[Sentence], counts: Counter[Verdict | None]) -> bool:
    """Or its headline is."""
    is_headline = check.claim is not None and checked[0].verdict == "fake"
    return is_headline or (counts["fake"] > counts["real"] and 3 * counts["fake"] >= len(checked))


def _headline(check: Check) -> list[Sentence]:
    """A recording with no title has its main claim among its sentences."""
    if not (check.claim and check.evidence) or check.claim.origin == "speech":
        return []
    is_the_panels = check.basis == "panel"
    found = check if is_the_panels else check.evidence
    reason = Notice("", check.justification if is_the_panels else explain_briefly(check.evidence))
    return [Sentence(text=check.claim.text, start=0, verdict=found.verdict, confidence=found.confidence, reason=reason)]


def _skipped(sentences: Sequence[Sentence]) -> str:
    """The writer has to see what a draft's verdict leaves out."""
    skipped = [quoted(one.text) for one in sentences if not one.verdict and any(map(str.isalpha, one.text))]
    more = f" and {len(skipped) - _SKIPPED_SHOWN} more" if len(skipped) > _SKIPPED_SHOWN else ""
    return f" Not checked: {', '.join(skipped[:_SKIPPED_SHOWN])}{more}." if skipped else ""


def _tally(checked: Sequence[Sentence], coverage: Coverage) -> str:
    counts = Counter(one.verdict for one in checked)
    parts = [f"{counts[verdict]} {told}" for verdict, told in _TOLD.items() if counts[verdict]]
    left = [f"{coverage.claims - coverage.checked} not checked"] if coverage.claims > coverage.checked else []
    worst = next((one for verdict in ("fake", "uncertain") for one in checked if one.verdict == verdict), None)
    first = f" {quoted(worst.text)} {worst.reason.message}" if worst else ""
    return f"Of {coverage.claims} claim{'s' * (coverage.claims > 1)}: {', '.join([*parts, *left])}.{first}"
