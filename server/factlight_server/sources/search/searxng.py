"""A SearXNG instance."""

from dataclasses import dataclass

from msgspec import Struct

from factlight_server.sources.search.gateway import Gateway, SourceError
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import MAX_RESULTS, Findings, shortened, snippet

_MAX_PAGES = 2


class _Result(Struct, rename="camel"):
    url: str = ""
    title: str | None = None
    content: str | None = None
    published_date: str | None = None


class _Reply(Struct):
    results: list[_Result]
    unresponsive_engines: list[object] = []

    def __post_init__(self) -> None:
        if self.unresponsive_engines and not self.results:
            raise SourceError("got no answer from its engines")


@dataclass
class Searxng:
    gateway: Gateway
    url: str
    name: str = "searxng"

    async def search(self, query: Query, into: Findings) -> None:
        # A word that starts with one of these would choose an engine, a language or a redirect.
        words = " ".join(word.lstrip("!:<") for word in shortened(query.text, characters=400, words=50).split())
        for page in range(1, _MAX_PAGES + 1):
            asked: dict[str, str | int] = {"q": words, "format": "json", "language": query.language, "pageno": page}
            results = (await self.gateway.call(_Reply, f"{self.url}/search", asked)).results[:MAX_RESULTS]
            into.documents += [snippet(self.name, r.url, r.title, r.content, r.published_date) for r in results]
            if not results or len(into.documents) >= MAX_RESULTS:
                return
