"""What a check is filed under, so that lists can group and find it."""

import hashlib
import textwrap
import unicodedata

import msgspec

from factlight import Badge, Check
from factlight_server.inputs.subject import Subject
from factlight_server.sources.outlets.urls import page_key

_OPENING_CHARS = 100
_SEARCHED_CHARS = 10_000


def filed_under(subject: Subject, reference: str | None) -> dict[str, str | None]:
    """The columns of `check_index` that never change."""
    searched = (subject.title, subject.claim, subject.url, reference or "", subject.text[:_SEARCHED_CHARS])
    return {
        "owner": subject.owner,
        "item": _digest(subject.owner, reference, _identity(subject)),
        "question": _digest(subject.claim) if subject.claim else "",
        "kind": subject.kind,
        "reference": reference,
        "words": folded("\n".join(searched)),
    }


def topic_of(subject: Subject, item: str) -> str:
    """Words that came alone are the same claim whoever sends them. Anything else is its own item's."""
    has_more = subject.image or subject.video or subject.frames or subject.own_evidence_only
    said = subject.claim or subject.post or (subject.title if subject.kind == "claim" else "")
    plain = " ".join(folded(said).split()).rstrip(".!")
    return _digest(plain) if plain and not has_more else _digest(item, subject.claim)


def found_words(check: Check) -> str:
    """Those that were read in its picture, or heard."""
    footage = [check.footage.screen_text, check.footage.transcript] if check.footage else []
    found = "\n".join(filter(None, [check.image.text if check.image else "", check.transcript, *footage]))
    return found and folded(f"\n{found[:_SEARCHED_CHARS]}")


def badge_of(check: Check) -> Badge:
    """The kind of badge that web/static/verdict.js shows, which says more than the verdict."""
    codes, is_of_page = {warning.code for warning in check.warnings}, not check.own_claim
    verdict = check.verdict if is_of_page or check.basis != "screen" else "uncertain"
    matches = [one for one in check.fact_checks if is_of_page or one.asserted or one.matched_by == "words"]
    if check.ruling:
        return "warning" if check.verdict == "uncertain" else check.verdict
    if check.status == "failed":
        return "failed"
    if (is_of_page and check.source and check.source.satire) or (
        verdict == "uncertain" and "claim_contradicted" in codes
    ):
        return "warning"
    if matches and (verdict == "uncertain" or (check.basis == "screen" and not any(one.asserted for one in matches))):
        return "checked_before"
    return "warning" if is_of_page and verdict != "fake" and "footage_mismatch" in codes else verdict


def folded(text: str) -> str:
    """Done here, since SQLite ignores the case of English letters only."""
    return unicodedata.normalize("NFKC", text).casefold()


def first_words(text: str) -> str | None:
    words = " ".join(text.lstrip()[: 10 * _OPENING_CHARS].split())
    return f"{textwrap.wrap(words, _OPENING_CHARS)[0]}…" if len(words) > _OPENING_CHARS else words or None


def _identity(subject: Subject) -> tuple[object, ...]:
    """An article stays itself when its text is edited. One page may hold many posts, pictures and videos."""
    if subject.kind == "article" and subject.url and subject.title and subject.text:
        return page_key(subject.url), subject.title
    return subject.kind, subject.url, subject.title, subject.text, subject.image, subject.frames, subject.video


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
