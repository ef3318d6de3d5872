"""A claim as sources are asked about it."""

from collections.abc import Sequence
from typing import NamedTuple

from factlight_server.models.names import find_names
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import meaning
from factlight_server.text.words import keywords, words

_MOST_WORDS = 30


class Query(NamedTuple):
    text: str
    # Its people, places and organisations, then its other words: each with the closest to its meaning first.
    names: Sequence[str] = ()
    topics: Sequence[str] = ()
    # What the knowledge graphs are to look up.
    entities: Sequence[str] = ()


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
