"""Sentences, passages and search terms."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, pairwise

import regex
import Stemmer

from factlight_server.text.sentence_ends import sentence_starts

MAX_PASSAGE_CHARS = 450
ROOT_LETTERS = 4

# Python's own \w would end a Hindi word at each vowel sign.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[.,]\d+)*")
_LINE_BREAK = re.compile(r"\n\s*")
_STOPWORDS = """a about after all also an and any are as at be been being but by can could did do does for from
had has have he her his how i if in into is it its just more most new of on one or our out over s said say says
she so some t than that the their them then there these they this those to up us was we were what when where
which who why will with would you your"""
_STOPPED = frozenset(_STOPWORDS.split())
_NAME = re.compile(r"\b[A-ZÀ-Þ][\w-]*(?:(?: of| de| al| van| von)? [A-ZÀ-Þ][\w-]*)*")
_NOT_NAMES = """january february march april may june july august september october november december monday tuesday
wednesday thursday friday saturday sunday president senator governor mr mrs ms dr no not every former"""
_NAME_OPENERS = frozenset([*_STOPPED - {"new", "us", "who", "will"}, *_NOT_NAMES.split()])


def words(text: str) -> list[str]:
    return list(_WORD.findall(text.lower()))


def keywords(text: str) -> list[str]:
    return [word for word in words(text) if word not in _STOPPED]


def terms(text: str) -> list[str]:
    """The stems of the keywords, so that "closes" meets "closed"."""
    return [stem(word.replace(",", "")) for word in keywords(text)]


@lru_cache(2**14)
def stem(word: str) -> str:
    # A stemmer may not be shared between threads, and making one costs little.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def same_root(word: str, other: str) -> bool:
    """Kenya and Kenyan, but not Austria and Australia."""
    shorter, longer = sorted((word, other), key=len)
    if len(shorter) < ROOT_LETTERS or word[0] != other[0]:
        return word == other
    return stem(word) == stem(other) or (longer.startswith(shorter) and len(longer) - len(shorter) <= 1)


def names(text: str) -> list[str]:
    """Runs of capitalised words, the likeliest names first. A headline in title case yields only its opening."""
    found = []
    for match in _NAME.finditer(text):
        parts = list(dropwhile(lambda part: part.lower() in _NAME_OPENERS, match[0].split()))
        if len(name := " ".join(parts if len(parts) <= 4 else parts[:2])) > 1:
            # Any word has a capital at the start of a sentence.
            found.append((len(parts) == 1 and match.start() == 0, len(parts) == 1, match.start(), name))
    return list(dict.fromkeys(name for *_, name in sorted(found)))


def sentences(text: str, language: str = "en") -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def passages(text: str) -> list[str]:
    """Runs of whole sentences within a paragraph. Each is a slice of `text`, so it can be quoted."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and end - spans[-1][0] <= MAX_PASSAGE_CHARS and "\n" not in text[spans[-1][1] : start]:
            start = spans.pop()[0]
        spans.append((start, end))
    return [text[start:end] for start, end in spans]


def sentence_spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    # A line that goes on in lower case was only wrapped.
    breaks = [
        match.end()
        for match in _LINE_BREAK.finditer(text)
        if match[0].count("\n") > 1 or not text[match.end() : match.end() + 1].islower()
    ]
    for start, end in pairwise([0, *breaks, len(text)]):
        inner = [start + one for one in sentence_starts(text[start:end], language)]
        for first, last in pairwise([start, *inner, end]):
            yield from _within_limit(text, first, last)


def _within_limit(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        stop = min(end, start + MAX_PASSAGE_CHARS)
        if stop < end and (space := text.rfind(" ", start + 1, stop)) > 0:
            stop = space
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop
