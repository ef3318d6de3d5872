"""The personas' second searches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from factlight import EvidenceItem
from factlight_server.models.pronouns import NamesIn
from factlight_server.stages.evidence.read.links import Link, links_from
from factlight_server.text.quoting import quoted
from factlight_server.text.words import keywords, names, stem, terms

_QUERY_WORDS = 20


class Lead(NamedTuple):
    persona: str
    question: str
    query: str
    link: Link | None = None


def lead_of(persona: str, question: str, claim: str) -> Lead:
    """For a question that an LLM wrote."""
    named = [name for name in names(claim)[:2] if name not in question]
    return Lead(persona, question, " ".join([*named, *question.split()[:_QUERY_WORDS]]))


def leads_for(claim: str, items: Sequence[EvidenceItem], names_in: NamesIn) -> Iterator[Lead]:
    """For a name that may link two documents, for the part that is still open, and for a rumour's origin.

    They stand in for the built-in model's own questions, which take long to write and find nothing.
    """
    for persona, link in zip(("legal", "scientific"), links_from(claim, items, names_in), strict=False):
        query = " ".join([link.name, *_missing(claim, link.words)])
        yield Lead(persona, f"What do other documents say of {link.name}?", query, link)
    best = max(items, key=lambda item: item.relevance, default=None)
    if best and (left := _missing(claim, f"{best.title or ''} {best.quote}")):
        query = " ".join([*(name.text for name in names_in(claim)[:1]), *left])
        yield Lead("supervisor", f"What is known of {quoted(' '.join(left))}?", query)
    yield Lead("journalist", f"Where does the claim {quoted(claim)} come from?", f"origin of the claim {claim}")


def _missing(claim: str, passage: str) -> list[str]:
    found = set(terms(passage))
    return [word for word in keywords(claim) if stem(word) not in found]
