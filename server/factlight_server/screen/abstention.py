"""Texts that are unlike what the screen was trained on, whatever it scores them."""

import re

from factlight import Notice
from factlight_server.language import is_english
from factlight_server.subject import Subject

_MIN_WORDS = 50
_MIN_PROSE_SHARE = 0.4
_MIN_DISTINCT_SHARE = 0.25
_SAMPLE_CHARS = 6000
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*(?:\s|$)")


def reason_to_abstain(subject: Subject) -> Notice | None:
    sample = subject.text[:_SAMPLE_CHARS]
    if (sample or subject.title) and not is_english(sample if len(sample) > len(subject.title) else subject.title):
        return Notice("unsupported_language", "The text is not in English, the only language the models know.")
    if subject.kind != "article":
        return Notice("bare_claim", "A bare claim has too little writing to judge.")
    if subject.is_listing:
        return _NOT_AN_ARTICLE
    if len(sample.split()) < _MIN_WORDS:
        return Notice("short_text", f"The text is too short to judge: under {_MIN_WORDS} words.")
    return None if _is_prose(sample) else _NOT_AN_ARTICLE


_NOT_AN_ARTICLE = Notice("not_an_article", "The page does not look like an article.")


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
