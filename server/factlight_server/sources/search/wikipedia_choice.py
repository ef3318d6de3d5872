"""What Wikipedia is asked for, and which of its articles and paragraphs are kept."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

import regex
from anyascii import anyascii

from factlight_server.sources.search.query import Query, search_words
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.language import ENGLISH
from factlight_server.text.scripts import sound, words_in_any_script
from factlight_server.text.words import keywords, terms, words

_MAX_QUERY_CHARS = 250
_MOST_ALTERNATIVES = 12
_MOST_WORDS, _TITLE_WORDS = 60, 6
_SEARCHES_OF_A_SIZE = 12
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}'’&-]*")
# Cutting a word here drops most endings, in any language.
_STEM_LETTERS = 5


def titles(query: Query) -> list[str]:
    """What an article on the claim's subject may be called: its names, then any run of its words, the longest first."""
    said = [word.removesuffix("'s").removesuffix("’s") for word in _WORD.findall(query.text)[:_MOST_WORDS]]
    runs = (said[at : at + size] for size in range(_TITLE_WORDS, 0, -1) for at in range(len(said) - size + 1))
    phrases = [" ".join(run) for run in runs if keywords(run[-1]) and (keywords(run[0]) or run[0].istitle())]
    spelt = (one for phrase in phrases for one in (phrase[0].upper() + phrase[1:], phrase.title()))
    return list(dict.fromkeys([*query.names, *spelt]))


def fewer_and_fewer(words: Sequence[str]) -> Iterator[list[Sequence[str]]]:
    """Every word of a search must match, and a false claim has one that does not. The weightiest words come first.

    All of them, then all but one, and so on down to each alone.
    """
    for size in sorted({len(words), len(words) - 1, len(words) - 2, 3, 2, 1}, reverse=True):
        if 0 < size <= len(words):
            yield list(islice(combinations(words, size), _SEARCHES_OF_A_SIZE))


def searches(query: Query) -> list[str]:
    """The few that a live search can afford. Each asks for less than the last."""
    names, topics = list(query.names[:3]), list(query.topics[:3])
    if names:
        parts = [names + topics[:1], *([name] for name in names), topics[:2], topics[:1]]
    else:
        parts = [list(one) for some in fewer_and_fewer(topics) for one in some[: 1 if len(some[0]) > 1 else None]]
    # Only letters and digits, so that nothing is read as an operator.
    split = words if query.language == ENGLISH else search_words
    asked = [" ".join(split(" ".join(part))) for part in parts]
    if query.language != ENGLISH:
        # No model has said which words matter, so Wikipedia's own ranking is left to choose among them.
        asked.insert(1, " OR ".join(split(" ".join([*query.names, *query.topics]))[:_MOST_ALTERNATIVES]))
    return list(dict.fromkeys(search[:_MAX_QUERY_CHARS] for search in asked if search))


def named_share(query: Query, title: str) -> float:
    """How much of an article's title the claim holds."""
    split = terms if query.language == ENGLISH else _stems
    named = set(split(title.partition(" (")[0]))
    return len(named & set(split(query.text))) / max(1, len(named))


def closeness(query: Query, texts: Sequence[str], language: str) -> list[float]:
    """To the claim, of texts in `language`."""
    if query.language == ENGLISH:
        return lexical_scores(query.text, texts)
    split: Callable[[str], set[str]] = _stems if language == query.language else _sounds_and_figures
    figures = [word for word in words_in_any_script(query.text) if word.isdecimal()]
    wanted = split(" ".join([*query.names, *query.topics, *figures]))
    return [len(wanted & split(text)) / max(1, len(wanted)) for text in texts]


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in words_in_any_script(text)}


def _sounds_and_figures(text: str) -> set[str]:
    """What a text has in common with its translation."""
    marks = {anyascii(word) if word.isdecimal() else sound(word) for word in set(words_in_any_script(text))}
    return {mark for mark in marks if len(mark) > 2 or mark.isdecimal()}
