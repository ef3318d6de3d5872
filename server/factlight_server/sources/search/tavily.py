"""Tavily's search, with a key or in its keyless mode."""

from dataclasses import dataclass

from msgspec import Struct

from factlight_server.sources.search.gateway import Gateway
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import MAX_RESULTS, Findings, shortened, snippet


class _Result(Struct):
    url: str = ""
    title: str | None = None
    content: str | None = None
    published_date: str | None = None


class _Reply(Struct):
    results: list[_Result]


@dataclass
class Tavily:
    gateway: Gateway
    url: str
    key: str | None
    name: str = "tavily"

    async def search(self, query: Query, into: Findings) -> None:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {"X-Tavily-Access-Mode": "keyless"}
        words = shortened(query.text, characters=399, words=80)
        body = {"query": words, "max_results": MAX_RESULTS, "include_published_date": True}
        reply = await self.gateway.call(_Reply, f"{self.url}/search", headers=headers, body=body)
        into.documents += [snippet(self.name, r.url, r.title, r.content, r.published_date) for r in reply.results]
