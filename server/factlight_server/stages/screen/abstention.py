"""Texts that are unlike what the screen was trained on, whatever it scores them."""

import re

from factlight import Notice
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.text.language import is_english

_MIN_WORDS = 50
_MIN_PROSE_SHARE = 0.4
_MIN_DISTINCT_SHARE = 0.25
_SAMPLE_CHARS = 6000
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*(?:\s|$)")


def reason_to_abstain(subject: Subject) -> Notice | None:
    if subject.wall:
        return notices.WALLS[subject.wall]()
    sample = subject.text[:_SAMPLE_CHARS]
    if (sample or subject.title) and not is_english(sample if len(sample) > len(subject.title) else subject.title):
        return notices.NOT_ENGLISH(part="text")
    if subject.kind != "article":
        return notices.BARE_CLAIM()
    if subject.is_listing:
        return notices.NOT_AN_ARTICLE()
    if len(sample.split()) < _MIN_WORDS:
        return notices.SHORT_TEXT(words=_MIN_WORDS)
    return None if _is_prose(sample) else notices.NOT_AN_ARTICLE()


def _is_prose(text: str) -> bool:
    """Menus, tables, lists of headlines and code are not made of varied sentences."""
    words = text.lower().split()
    paragraphs = text.split("\n\n") if "\n\n" in text else text.splitlines()
    in_sentences = sum(
        count
        for paragraph in paragraphs
        if (count := len(paragraph.split())) >= 6 and 0 < count <= 120 * len(_SENTENCE_END.findall(paragraph))
    )
    letters = sum(map(str.isalpha, text[:1000])) / len(text[:1000])
    return (
        in_sentences >= _MIN_PROSE_SHARE * len(words)
        and len(set(words[:200])) >= _MIN_DISTINCT_SHARE * len(words[:200])
        and letters > 0.55
    )
