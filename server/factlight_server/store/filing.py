"""What a check is filed under, so that lists can group and find it."""

import hashlib
import textwrap
import unicodedata

import msgspec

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
