"""A claim as sources are asked about it."""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from stopwordsiso import stopwords

from factlight_server.models.names import find_names
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import meaning
from factlight_server.text.language import ENGLISH
from factlight_server.text.letters import plain_letters
from factlight_server.text.scripts import UNSPACED, words_in_any_script
from factlight_server.text.words import keywords, words

_MOST_WORDS = 30
_MOST_IN_A_NAME = 4
_LINK = regex.compile(r"https?://\S+|@\w+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_CAPITALISED = r"\p{Lu}[\p{Latin}\p{Cyrillic}\p{Greek}\p{Armenian}\p{M}-]++"
_NAME = regex.compile(rf"\b{_CAPITALISED}(?: (?:de |del |da |van |von )?{_CAPITALISED})*")
_OPENS_SENTENCE = regex.compile(r"(?<=(?:^|[.!?:\n])\W*)")


class Query(NamedTuple):
    text: str
    # Its people, places and organisations, then its other words: each with the closest to its meaning first.
    names: Sequence[str] = ()
    topics: Sequence[str] = ()
    # What the knowledge graphs are to look up.
    entities: Sequence[str] = ()
    language: str = ENGLISH


def query_for(claim: str, encoder: TextModel, tagger: TextModel) -> Query:
    whole = meaning(encoder.run(claim))

    def by_meaning(parts: list[str]) -> list[str]:
        return sorted(
            list(dict.fromkeys(parts))[:_MOST_WORDS], key=lambda one: -float(meaning(encoder.run(one)) @ whole)
        )

    names = by_meaning([name.text for name in find_names(tagger, claim)])
    named = set(words(" ".join(names)))
    topics = by_meaning([word for word in keywords(claim) if word not in named and len(word) > 2 and word.isalpha()])
    return Query(claim, names, topics, entities=names)


def foreign_query(claim: str, language: str) -> Query:
    """With no model: names are known by their capitals, and the other words keep their order."""
    text, common = _LINK.sub(" ", plain_letters(claim)), stopwords(language)
    sure: list[str] = []
    possible: list[str] = []
    for found in _NAME.finditer(text):
        parts, opens = found[0].split(), bool(_OPENS_SENTENCE.match(text, found.start()))
        # An article goes, but not the "Estados" of "Estados Unidos", which is a common word too.
        if opens and parts[0].lower() in common and (len(parts) == 1 or len(parts[0]) <= 4):
            parts, opens = parts[1:], False
        if 0 < len(parts) <= _MOST_IN_A_NAME:
            # Any word has a capital at the start of a sentence, and in German any noun has.
            (possible if len(parts) == 1 and (opens or language == "de") else sure).append(" ".join(parts))
    names = list(dict.fromkeys(sure + possible))[:_MOST_WORDS]
    named = set(search_words(" ".join(names)))
    topics = [
        word
        for word in dict.fromkeys(search_words(text))
        if word not in named and word.lower() not in common and len(word) > 1 and not word.isdecimal()
    ]
    return Query(claim, names, topics[:_MOST_WORDS], list(dict.fromkeys(sure)), language)


def search_words(text: str) -> list[str]:
    """Lower case would spoil a Turkish İ, and only the ASCII words can be taken for operators."""
    found: list[str] = []
    for word in _WORD.findall(text):
        found += words_in_any_script(word) if word.isascii() or UNSPACED.search(word) else [word]
    return found
