"""The Brave Search API."""

from dataclasses import dataclass

from msgspec import Struct, field

from factlight_server.sources.search.gateway import Gateway
from factlight_server.sources.search.languages import BRAVE_CODES
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import MAX_RESULTS, Findings, shortened, snippet


class _Result(Struct):
    url: str = ""
    title: str | None = None
    description: str | None = None
    extra_snippets: list[str] | None = None
    page_age: str | None = None


class _Web(Struct):
    results: list[_Result] = []


class _Reply(Struct):
    web: _Web = field(default_factory=_Web)


@dataclass
class Brave:
    gateway: Gateway
    url: str
    key: str
    name: str = "brave"

    async def search(self, query: Query, into: Findings) -> None:
        asked: dict[str, str | int] = {
            "q": shortened(query.text, characters=400, words=50),
            "count": MAX_RESULTS,
            "extra_snippets": "true",
            "text_decorations": "false",
            "spellcheck": "false",
        }
        if query.language in BRAVE_CODES:
            asked["search_lang"] = BRAVE_CODES[query.language]
        headers = {"X-Subscription-Token": self.key, "Accept": "application/json"}
        reply = await self.gateway.call(_Reply, f"{self.url}/res/v1/web/search", asked, headers=headers)
        for result in reply.web.results:
            text = "\n\n".join([result.description or "", *(result.extra_snippets or [])])
            into.documents.append(snippet(self.name, result.url, result.title, text, result.page_age))
