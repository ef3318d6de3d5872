"""Wikipedia's search and article text."""

from dataclasses import dataclass, replace

from msgspec import Struct, field

from factlight_server.evidence.candidates import Candidate
from factlight_server.evidence.words import keywords, names
from factlight_server.search.gateway import Gateway, SourceError
from factlight_server.search.source import Findings

_PAGES = 5
_MAX_WORDS = 6
# Left for Wikidata, which shares the limit, before a whole article is asked for.
_CALLS_KEPT_FREE = 4


class WikimediaReply(Struct, kw_only=True):
    """Wikimedia's APIs send their errors with status 200."""

    error: object = None

    def __post_init__(self) -> None:
        if self.error is not None:
            raise SourceError("reported an error")


class _Page(Struct):
    pageid: int = 0
    title: str = ""
    index: int = 0
    extract: str = ""
    fullurl: str = ""


class _Query(Struct):
    pages: list[_Page] = []


class _Reply(WikimediaReply):
    query: _Query = field(default_factory=_Query)


@dataclass
class Wikipedia:
    gateway: Gateway
    url: str
    name: str = "wikipedia"

    async def search(self, claim: str, into: Findings) -> None:
        # Every word must match, so a miss is tried again with the names alone.
        named = keywords(" ".join(names(claim)))
        words = list(dict.fromkeys(named + sorted(keywords(claim), key=len, reverse=True)))[:_MAX_WORDS]
        pages: list[_Page] = []
        for query in dict.fromkeys(" ".join(part)[:300] for part in (words, words[: len(set(named)) or 3]) if part):
            if pages := await self._pages(generator="search", gsrsearch=query, gsrlimit=_PAGES, exintro=1):
                break
        # An article's date is only that of its last edit, so none is given.
        into.documents += [Candidate(page.fullurl, page.title, None, page.extract, self.name) for page in pages]
        if pages and self.gateway.spare_calls > _CALLS_KEPT_FREE:
            for whole in await self._pages(pageids=pages[0].pageid):
                if whole.pageid == pages[0].pageid and whole.extract:
                    into.documents[0] = replace(into.documents[0], text=whole.extract)

    async def _pages(self, **selection: str | int) -> list[_Page]:
        fixed = {"action": "query", "format": "json", "formatversion": "2", "prop": "extracts|info", "inprop": "url"}
        reply = await self.gateway.call(_Reply, f"{self.url}/w/api.php", {**fixed, "explaintext": 1, **selection})
        return sorted(reply.query.pages, key=lambda page: page.index)
