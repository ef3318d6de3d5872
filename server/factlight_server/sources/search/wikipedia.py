"""Wikipedia: finds the articles on a claim's subject, in its language and in English, and reads the best whole."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from msgspec import Struct, field

from factlight_server.errors import InvalidInput
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.extractor import Extractor
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.sources.search.gateway import Gateway, SourceError
from factlight_server.sources.search.languages import known_or_english
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import Findings
from factlight_server.sources.search.wikipedia_choice import closeness, named_share, searches, titles
from factlight_server.text.language import ENGLISH

_PAGES = 5
_PAGES_OF_EACH = 3
_SEARCHES = 5
_WHOLE_ARTICLES = 3
_PLACE = "{language}"
_EDITIONS = f"https://{_PLACE}.wikipedia.org"
_FORMAT: dict[str, str | int] = {"format": "json", "formatversion": "2"}


class WikimediaReply(Struct, kw_only=True):
    """Wikimedia's APIs send their errors with status 200."""

    error: object = None

    def __post_init__(self) -> None:
        if self.error is not None:
            raise SourceError("reported an error")


class _Link(Struct):
    lang: str = ""
    title: str = ""


class _Page(Struct):
    pageid: int = 0
    title: str = ""
    index: int = 0
    extract: str = ""
    fullurl: str = ""
    langlinks: list[_Link] = []


class _Query(Struct):
    pages: list[_Page] = []


class _Reply(WikimediaReply):
    query: _Query = field(default_factory=_Query)


class _Parsed(Struct):
    text: str = ""


class _ParseReply(Struct):
    """An error leaves the text empty."""

    parse: _Parsed = field(default_factory=_Parsed)


class _Article(NamedTuple):
    """A page's id holds only in the edition of its language."""

    language: str
    page: _Page


@dataclass
class Wikipedia:
    gateway: Gateway
    url: str
    extractor: Extractor
    # A caller with no contact may make only ten requests a minute.
    is_sparing: bool = False
    name: str = "wikipedia"

    async def search(self, query: Query, into: Findings) -> None:
        if self.address(query.language) == self.address(ENGLISH):
            articles = await self._found(query, ENGLISH, into)
            await self._read(articles[: 1 if self.is_sparing else _WHOLE_ARTICLES], into)
            return
        failure = None
        try:
            own = (await self._found(query, query.language, into))[:_PAGES_OF_EACH]
        except SourceError as error:
            own, failure = [], error
        english = (await self._in_english(query, own))[:_PAGES_OF_EACH]
        articles = [one for pair in zip_longest(own, english) for one in pair if one]
        into.documents = self._leads(articles) or into.documents
        await self._read(articles[: 2 if self.is_sparing else _WHOLE_ARTICLES + 1], into)
        if failure:
            raise failure

    def address(self, language: str) -> str:
        """An operator's own address is the only one asked. It serves several languages if it has a place for one."""
        pattern = _EDITIONS if self.url == _EDITIONS.replace(_PLACE, ENGLISH) else self.url
        return f"{pattern.replace(_PLACE, known_or_english(language))}/w/api.php"

    async def _found(self, query: Query, language: str, into: Findings) -> list[_Article]:
        pages: list[_Page] = []
        # A title is no search, so a wrong word beside the name cannot spoil it.
        if (
            names := []
            if self.is_sparing
            else [one for one in titles(query)[: len(query.names)][:_PAGES] if "|" not in one]
        ):
            pages = [
                one for one in await self._pages(language, titles="|".join(names), redirects=1, exintro=1) if one.pageid
            ]
        for search in searches(query)[: 2 if self.is_sparing else _SEARCHES]:
            pages += await self._pages(language, generator="search", gsrsearch=search, gsrlimit=_PAGES, exintro=1)
            pages = await asyncio.to_thread(_best_first, query, pages, language)
            into.documents = self._leads(_Article(language, page) for page in pages[:_PAGES])
            if len(pages) >= _WHOLE_ARTICLES and named_share(query, pages[0].title) == 1:
                break
        return [_Article(language, page) for page in pages]

    async def _in_english(self, query: Query, own: list[_Article]) -> list[_Article]:
        """The articles on the same subjects, or if there are none, those that the claim's names find."""
        linked = [link.title.partition("#")[0] for _, page in own for link in page.langlinks if link.lang == ENGLISH]
        if linked:
            pages = await self._pages(ENGLISH, titles="|".join(linked), redirects=1, exintro=1)
            pages.sort(key=lambda page: [*linked, page.title].index(page.title))
        elif names := searches(Query(query.text, query.names[:1], language=query.language)):
            pages = await self._pages(ENGLISH, generator="search", gsrsearch=names[0], gsrlimit=_PAGES, exintro=1)
        else:
            pages = []
        # A link may lead to a page that is gone, which has no id.
        return [_Article(ENGLISH, page) for page in pages if page.pageid]

    def _leads(self, articles: Iterable[_Article]) -> list[Candidate]:
        # An article's date is only that of its last edit, so none is given.
        return [Candidate(page.fullurl, page.title, None, page.extract, self.name) for _, page in articles]

    async def _read(self, articles: list[_Article], into: Findings) -> None:
        for at, (language, page) in enumerate(articles):
            if text := await self._whole(language, page):
                into.documents[at] = replace(into.documents[at], text=text)

    async def _whole(self, language: str, page: _Page) -> str:
        """Extracts leave out tables and infoboxes, so they serve only if the article's HTML cannot be had."""
        asked: dict[str, str | int] = {
            "action": "parse",
            "pageid": page.pageid,
            "prop": "text",
            "disableeditsection": 1,
        }
        html = (await self.gateway.call(_ParseReply, self.address(language), _FORMAT | asked)).parse.text
        with suppress(InvalidInput):
            if html:
                return await self.extractor.run(article_text, html)
        pages = await self._pages(language, pageids=page.pageid)
        return next((one.extract for one in pages if one.pageid == page.pageid), "")

    async def _pages(self, language: str, **selection: str | int) -> list[_Page]:
        asked: dict[str, str | int] = {"action": "query", "prop": "extracts|info", "inprop": "url", "explaintext": 1}
        if language != ENGLISH:
            asked |= {"prop": "extracts|info|langlinks", "lllang": ENGLISH}
        reply = await self.gateway.call(_Reply, self.address(language), {**_FORMAT, **asked, **selection})
        return sorted(reply.query.pages, key=lambda page: page.index)


def _best_first(query: Query, found: list[_Page], language: str) -> list[_Page]:
    pages = list({page.pageid: page for page in reversed(found)}.values())
    pages.sort(key=found.index)
    shared = closeness(query, [f"{page.title} {page.extract}" for page in pages], language)
    scores = {page.pageid: named_share(query, page.title) + close for page, close in zip(pages, shared, strict=True)}
    return sorted(pages, key=lambda page: -scores[page.pageid])
