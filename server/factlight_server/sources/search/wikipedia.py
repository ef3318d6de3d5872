"""Wikipedia: finds the articles on a claim's subject, and reads the best of them whole."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from msgspec import Struct, field

from factlight_server.errors import InvalidInput
from factlight_server.sources.candidate import READ_CHARS, Candidate
from factlight_server.sources.pages.extractor import Extractor
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.sources.search.gateway import Gateway, SourceError
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import Findings
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.words import terms, words

_PAGES = 5
_SEARCHES = 5
_WHOLE_ARTICLES = 3
_MAX_QUERY_CHARS = 250
_FORMAT: dict[str, str | int] = {"format": "json", "formatversion": "2"}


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


class _Parsed(Struct):
    text: str = ""


class _ParseReply(Struct):
    """An error leaves the text empty."""

    parse: _Parsed = field(default_factory=_Parsed)


@dataclass
class Wikipedia:
    gateway: Gateway
    url: str
    extractor: Extractor
    # A caller with no contact may make only ten requests a minute.
    is_sparing: bool = False
    name: str = "wikipedia"

    async def search(self, query: Query, into: Findings) -> None:
        pages: list[_Page] = []
        for search in searches(query)[: 2 if self.is_sparing else _SEARCHES]:
            pages += await self._pages(generator="search", gsrsearch=search, gsrlimit=_PAGES, exintro=1)
            pages = await asyncio.to_thread(_best_first, query, pages)
            # An article's date is only that of its last edit, so none is given.
            into.documents = [Candidate(one.fullurl, one.title, None, one.extract, self.name) for one in pages[:_PAGES]]
            if len(pages) >= _WHOLE_ARTICLES and _named_share(query, pages[0]) == 1:
                break
        for at, page in enumerate(pages[: 1 if self.is_sparing else _WHOLE_ARTICLES]):
            if text := await self._whole(page):
                into.documents[at] = replace(into.documents[at], text=await asyncio.to_thread(_to_fit, query, text))

    async def _whole(self, page: _Page) -> str:
        """Extracts leave out tables and infoboxes, so they serve only if the article's HTML cannot be had."""
        asked: dict[str, str | int] = {
            "action": "parse",
            "pageid": page.pageid,
            "prop": "text",
            "disableeditsection": 1,
        }
        html = (await self.gateway.call(_ParseReply, f"{self.url}/w/api.php", _FORMAT | asked)).parse.text
        with suppress(InvalidInput):
            if html:
                return await self.extractor.run(article_text, html)
        return next((one.extract for one in await self._pages(pageids=page.pageid) if one.pageid == page.pageid), "")

    async def _pages(self, **selection: str | int) -> list[_Page]:
        asked: dict[str, str | int] = {"action": "query", "prop": "extracts|info", "inprop": "url", "explaintext": 1}
        reply = await self.gateway.call(_Reply, f"{self.url}/w/api.php", {**_FORMAT, **asked, **selection})
        return sorted(reply.query.pages, key=lambda page: page.index)


def searches(query: Query) -> list[str]:
    """Every word of a search must match, and a false claim's words may not. So each asks for less than the last."""
    names, topics = list(query.names[:3]), list(query.topics[:3])
    if names:
        parts = [names + topics[:1], *([name] for name in names), topics[:2], topics[:1]]
    else:
        parts = [topics, topics[:2], *([topic] for topic in topics)]
    # Only letters and digits, so that nothing is read as an operator.
    return list(
        dict.fromkeys(search for part in parts if (search := " ".join(words(" ".join(part)))[:_MAX_QUERY_CHARS]))
    )


def _named_share(query: Query, page: _Page) -> float:
    """How much of the article's title the claim holds."""
    title = set(terms(page.title.partition(" (")[0]))
    return len(title & set(terms(query.text))) / max(1, len(title))


def _best_first(query: Query, found: list[_Page]) -> list[_Page]:
    pages = list({page.pageid: page for page in reversed(found)}.values())
    pages.sort(key=found.index)
    shared = lexical_scores(query.text, [f"{page.title} {page.extract}" for page in pages])
    scores = {
        page.pageid: _named_share(query, page) + words_shared for page, words_shared in zip(pages, shared, strict=True)
    }
    return sorted(pages, key=lambda page: -scores[page.pageid])


def _to_fit(query: Query, text: str) -> str:
    """Of a long article, the lead and the paragraphs that are closest to the claim, in their order."""
    if len(text) <= READ_CHARS:
        return text
    paragraphs = text.splitlines()
    scores, kept, room = lexical_scores(query.text, paragraphs), set(), READ_CHARS
    for at in sorted(range(len(paragraphs)), key=lambda at: (at > 0, -scores[at])):
        if (room := room - len(paragraphs[at]) - 2) < 0:
            break
        kept.add(at)
    return "\n\n".join(paragraphs[at] for at in sorted(kept)) or text[:READ_CHARS]
