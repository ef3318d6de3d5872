"""What a source is, and what it finds."""

import html
import re
from dataclasses import dataclass, field
from typing import Protocol

from factlight import Triple
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.search.query import Query
from factlight_server.text.dates import date_if_clear

# K1 and K2 of the paper's Table 5.
MAX_RESULTS = 15


@dataclass
class Findings:
    documents: list[Candidate] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)


class Source(Protocol):
    # As in FACTLIGHT_SOURCES.
    name: str

    async def search(self, query: Query, into: Findings) -> None:
        """Adds results as they come, so that a later failure loses none. Raises `SourceError`."""


def plain(markup: str | None) -> str:
    """Titles and snippets come with highlighting tags and entities."""
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", markup or "")).strip()


def snippet(origin: str, url: str, title: str | None, text: str | None, date: str | None) -> Candidate:
    return Candidate(url, plain(title) or None, date_if_clear(date), plain(text), origin, is_snippet=True)


def shortened(claim: str, *, characters: int, words: int) -> str:
    return " ".join(claim.split()[:words])[:characters]
