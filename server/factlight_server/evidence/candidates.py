"""The documents that may count as evidence: each once, and never the checked page itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from factlight import Document
from factlight_server.evidence.words import words
from factlight_server.outlets.urls import page_key
from factlight_server.subject import Subject

# Characters read of one document; keeps the stage's time bounded.
_READ_CHARS = 60_000
_SHINGLE_WORDS = 5
_COPIED_SHARE = 0.6


@dataclass(frozen=True)
class Candidate:
    url: str
    title: str | None
    date: date | None
    text: str
    origin: str

    @classmethod
    def of(cls, document: Document, origin: str) -> "Candidate":
        published = date.fromisoformat(document.date) if document.date else None
        return cls(document.url, document.title, published, document.text[:_READ_CHARS], origin)


def shingles(text: str) -> set[tuple[str, ...]]:
    found = words(text[:_READ_CHARS])
    return {tuple(found[at : at + _SHINGLE_WORDS]) for at in range(max(1, len(found) - _SHINGLE_WORDS + 1))}


def is_copy(part: set[tuple[str, ...]], whole: set[tuple[str, ...]]) -> bool:
    return len(part & whole) >= _COPIED_SHARE * len(part)


def independent_of(subject: Subject, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Drops the subject and its copies, and joins excerpts that come from one page."""
    own_page = page_key(subject.url)
    own_words = shingles(f"{subject.title}\n{subject.text}") if subject.kind == "article" else set()
    pages: dict[str | int, Candidate] = {}
    for number, candidate in enumerate(candidates):
        key = page_key(candidate.url)
        if not candidate.text.strip() or (key and key == own_page):
            continue
        if subject.text and is_copy(shingles(candidate.text), own_words):
            continue
        if known := pages.get(key):
            if candidate.text not in known.text:
                pages[key] = replace(known, text=f"{known.text}\n\n{candidate.text}"[:_READ_CHARS])
        else:
            pages[key or number] = candidate
    return list(pages.values())
