"""The documents that may count as evidence: each once, and never the checked page itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date as Date

from factlight import Document
from factlight_server.evidence.words import words
from factlight_server.outlets.urls import page_key
from factlight_server.pages.claim_review import Review
from factlight_server.subject import Subject

# Characters read of one document; keeps the stage's time bounded.
READ_CHARS = 60_000
_SHINGLE_WORDS = 5
_COPIED_SHARE = 0.6


@dataclass(frozen=True)
class Candidate:
    url: str
    title: str | None
    date: Date | None
    text: str
    origin: str
    # A search engine's excerpt, whose page is worth fetching.
    is_snippet: bool = False
    review: Review | None = None
    # The passage that a search by meaning found, which may share no word with the claim.
    matched: str | None = None
    # It holds the checked page among other text. A debunk may, so it can count against the claim, but never for it.
    is_mirror: bool = False

    @classmethod
    def of_review(cls, review: Review, url: str, title: str | None, day: Date | None, origin: str) -> "Candidate":
        return cls(url, title, day, f"Claim: {review.claim} Rating: {review.rating}", origin, review=review)

    @classmethod
    def of(cls, document: Document, origin: str) -> "Candidate":
        published = Date.fromisoformat(document.date) if document.date else None
        return cls(document.url, document.title, published, document.text[:READ_CHARS], origin)


def shingles(text: str) -> set[tuple[str, ...]]:
    found = words(text[:READ_CHARS])
    return {tuple(found[at : at + _SHINGLE_WORDS]) for at in range(max(1, len(found) - _SHINGLE_WORDS + 1))}


def is_copy(part: set[tuple[str, ...]], whole: set[tuple[str, ...]]) -> bool:
    return len(part & whole) >= _COPIED_SHARE * len(part)


def independent_of(subject: Subject, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Drops the subject and its copies, and joins excerpts that come from one page."""
    own_page = page_key(subject.url)
    own_words = shingles(f"{subject.title}\n{subject.text}") if subject.kind == "article" and subject.text else set()
    pages: dict[str | int, Candidate] = {}
    for number, candidate in enumerate(candidates):
        key = page_key(candidate.url)
        if not candidate.text.strip() or (key and key == own_page):
            continue
        if own_words and not candidate.review:
            if is_copy(its_words := shingles(candidate.text), own_words):
                continue
            candidate = replace(candidate, is_mirror=is_copy(own_words, its_words))
        if candidate.review or not key:
            pages[number] = candidate
        elif not (known := pages.get(key)):
            pages[key] = replace(candidate, text=candidate.text[:READ_CHARS])
        elif candidate.text not in known.text:
            text = f"{known.text}\n\n{candidate.text}"[:READ_CHARS]
            pages[key] = replace(
                known, text=text, date=known.date or candidate.date, is_mirror=known.is_mirror or candidate.is_mirror
            )
    return list(pages.values())
