"""How far a document's origin is trusted, which decides how much evidence is enough."""

import re
from collections.abc import Sequence

from factlight import Source
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.credibility import credibility
from factlight_server.sources.outlets.urls import site_of
from factlight_server.stages.evidence.thresholds import SITES_OF_A_SEARCH, WHOLE_CHARS

# One clear passage is enough; it takes independent sources; it counts for nothing.
TRUSTED, OPEN, LOW = "trusted", "open", "low"

_CUT_OFF = re.compile(r"\.\.\.|…")


def trust_in(relevant: Sequence[tuple[Candidate, Source | None]], *, own_evidence_only: bool) -> list[str]:
    """For each of the documents that are about a claim. Only those are looked at, so others change nothing."""
    sent = [(one, source) for one, source in relevant if one.origin == "caller" and source]
    sites = {site_of(source.domain) for _, source in sent}
    passes_on_a_search = len(sites) >= SITES_OF_A_SEARCH or any(_is_excerpt(one) for one, _ in sent)

    def trust(document: Candidate, source: Source | None) -> str:
        if own_evidence_only:
            return TRUSTED
        if credibility(source) < credibility(None):
            return LOW
        is_chosen = document.origin == "library" or (
            document.origin == "caller" and not (source and passes_on_a_search)
        )
        is_reference = credibility(source) > credibility(None) and not _is_excerpt(document)
        return TRUSTED if is_chosen or is_reference else OPEN

    return [trust(*one) for one in relevant]


def _is_excerpt(document: Candidate) -> bool:
    """A search engine's, in which the words that were cut off may be "This is false"."""
    return len(document.text) <= 2 * WHOLE_CHARS and bool(_CUT_OFF.search(f"{document.title} {document.text}"))
