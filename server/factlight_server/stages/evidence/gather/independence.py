"""The documents that may count as evidence: each once, and never the checked page itself."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from factlight import EvidenceItem
from factlight_server.inputs.subject import Subject
from factlight_server.sources.candidate import READ_CHARS, Candidate
from factlight_server.sources.outlets.urls import page_key
from factlight_server.stages.evidence.thresholds import COPY_FROM
from factlight_server.text.words import words

_SHINGLE_WORDS = 5
_LEAST_UNREAD_CHARS = 40


def shingles(text: str) -> set[tuple[str, ...]]:
    found = words(text[:READ_CHARS])
    return {tuple(found[at : at + _SHINGLE_WORDS]) for at in range(max(1, len(found) - _SHINGLE_WORDS + 1))}


def is_copy(part: set[tuple[str, ...]], whole: set[tuple[str, ...]]) -> bool:
    return len(part & whole) >= COPY_FROM * len(part)


def same_words(passage: str, other: str) -> bool:
    """Nearly identical. Sharing most words is not enough: the rest may be the number that differs."""
    first, second = shingles(passage), shingles(other)
    return is_copy(first | second, first & second) and _numbers(passage) == _numbers(other)


def _numbers(text: str) -> set[str]:
    return {word for word in words(text) if word[0].isdigit()}


def independent_of(subject: Subject, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Drops the subject and its copies, and joins excerpts that come from one page."""
    own_page = page_key(subject.url)
    is_article = subject.kind == "article" and subject.text and not subject.post
    own_words = shingles(f"{subject.title}\n{subject.text}") if is_article else set()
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
            pages[key] = candidate
        elif candidate.text not in known.text:
            text = f"{known.text}\n\n{candidate.text}"
            pages[key] = replace(
                known, text=text, date=known.date or candidate.date, is_mirror=known.is_mirror or candidate.is_mirror
            )
    return list(pages.values())


def unread(candidates: Iterable[Candidate], items: Sequence[EvidenceItem]) -> list[Candidate]:
    """What is left of each document without the passages that were read."""
    read = [passage for item in items for passage in item.passages or [item.quote]]
    left = ((one, reduce(lambda text, passage: text.replace(passage, "\n\n"), read, one.text)) for one in candidates)
    return [
        replace(one, text=text) for one, text in left if text == one.text or len(text.strip()) >= _LEAST_UNREAD_CHARS
    ]
