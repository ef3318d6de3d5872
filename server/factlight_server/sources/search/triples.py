"""Chooses the facts from knowledge graphs that are shown as a claim's background."""

from collections.abc import Sequence
from itertools import count

from factlight import Triple
from factlight_server.text.bm25 import lexical_scores

_MAX_TRIPLES = 10


def most_relevant(claim: str, triples: Sequence[Triple]) -> list[Triple]:
    """Those that share words with the claim, then each entity's leading ones in turn."""
    shared = lexical_scores(claim, [f"{triple.relation} {triple.object}" for triple in triples])
    places = {triple.url: count() for triple in triples}
    order = [
        (-score, next(places[triple.url]), at) for at, (score, triple) in enumerate(zip(shared, triples, strict=True))
    ]
    return [triples[at] for *_, at in sorted(order)[:_MAX_TRIPLES]]
