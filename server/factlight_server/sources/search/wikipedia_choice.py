"""What Wikipedia is asked for, and which of its articles and paragraphs are kept."""

from collections.abc import Callable, Sequence

from anyascii import anyascii

from factlight_server.sources.search.query import Query, search_words
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.language import ENGLISH
from factlight_server.text.scripts import sound, words_in_any_script
from factlight_server.text.words import terms, words

_MAX_QUERY_CHARS = 250
_MOST_ALTERNATIVES = 12
# Cutting a word here drops most endings, in any language.
_STEM_LETTERS = 5


def searches(query: Query) -> list[str]:
    """Every word of a search must match, and a false claim's words may not. So each asks for less than the last."""
    names, topics = list(query.names[:3]), list(query.topics[:3])
    if names:
        parts = [names + topics[:1], *([name] for name in names), topics[:2], topics[:1]]
    else:
        parts = [topics, topics[:2], *([topic] for topic in topics)]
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
