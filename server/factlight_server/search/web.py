"""Asks all outside sources together, and reads the pages that they point to, under one deadline."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from cachetools import TTLCache

from factlight import Notice
from factlight_server.dates import date_if_clear
from factlight_server.errors import InvalidInput
from factlight_server.evidence.candidates import READ_CHARS, Candidate
from factlight_server.outlets.urls import page_key
from factlight_server.pages.extract import Page, extract_page
from factlight_server.pages.fetch import fetch_page
from factlight_server.search import gateway
from factlight_server.search.gateway import SourceError
from factlight_server.search.registry import GRAPHS, TITLES, claim_sources, image_source, open_client
from factlight_server.search.source import Findings
from factlight_server.search.vision import Sighting
from factlight_server.settings import Settings

log = logging.getLogger(__name__)

_PAGES_PER_SOURCE = 4


@dataclass
class Search:
    """One check's search: when it must end, and the sources that have failed it."""

    deadline: float
    failures: dict[str, SourceError] = field(default_factory=dict)

    @property
    def warnings(self) -> list[Notice]:
        causes = "; ".join(f"{TITLES[name]} {error}" for name, error in sorted(self.failures.items()))
        return [Notice("source_failed", f"Some evidence may be missing: {causes}.")] if causes else []

    async def ask(self, name: str, work: Awaitable[None]) -> None:
        gateway.deadline.set(self.deadline)
        try:
            await asyncio.wait_for(work, self.deadline - time.monotonic())
        except SourceError as error:
            self.failures[name] = error
        except TimeoutError:
            self.failures[name] = SourceError("did not answer in time")
        except Exception:
            log.exception("The source %s failed", name)
            self.failures[name] = SourceError("sent a reply that could not be read")


class Web:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._http = open_client(settings)
        self.sources = claim_sources(settings, self._http)
        self.vision = image_source(settings, self._http)
        self._pages: TTLCache[str, Page] = TTLCache(200, 900)

    def begin(self) -> Search:
        return Search(time.monotonic() + self._settings.search_seconds)

    async def find(self, search: Search, claim: str, *, entities: str) -> Findings:
        """Knowledge graphs are asked about the names in `entities`, unless that is empty."""

        async def from_source(name: str, work: Awaitable[None], found: Findings) -> None:
            await search.ask(name, work)
            found.documents = await self._read_pages(search, found.documents, _PAGES_PER_SOURCE)

        sources = [(source, Findings()) for source in self.sources if entities or source.name not in GRAPHS]
        await asyncio.gather(
            *(
                from_source(source.name, source.search(entities if source.name in GRAPHS else claim, found), found)
                for source, found in sources
            )
        )
        # In turns, so that each source's best results come before any one's worst.
        documents = chain.from_iterable(zip_longest(*(found.documents for _, found in sources)))
        return Findings([one for one in documents if one], [one for _, found in sources for one in found.triples])

    async def examine(self, search: Search, jpeg: bytes) -> Sighting:
        sighting = Sighting()
        if self.vision:
            await search.ask(self.vision.name, self.vision.examine(jpeg, sighting))
            # Matches carry no date, so their pages have to be read for one.
            sighting.pages = await self._read_pages(search, sighting.pages, len(sighting.pages))
        return sighting

    async def close(self) -> None:
        await self._http.aclose()

    async def _read_pages(self, search: Search, results: Sequence[Candidate], limit: int) -> list[Candidate]:
        read = await asyncio.gather(*(self._with_page(search, result) for result in results[:limit]))
        return [*chain.from_iterable(read), *results[limit:]]

    async def _with_page(self, search: Search, result: Candidate) -> list[Candidate]:
        """Many sites turn robots away, which is no fault of the search: the snippet then stands in."""
        if not result.is_snippet:
            return [result]
        with suppress(InvalidInput, TimeoutError):
            page = await asyncio.wait_for(self._page(result.url), search.deadline - time.monotonic())
            day, title = date_if_clear(page.date) or result.date, result.title or page.title or None
            text = page.text if result.text in page.text else f"{result.text}\n\n{page.text}"
            # After a redirect, the words are those of the site that it led to.
            moved = page_key(page.url) != page_key(result.url)
            whole = replace(result, url=page.url, title=title, date=day, text=page.text if moved else text)
            reviews = [Candidate.of_review(review, page.url, title, day, result.origin) for review in page.reviews]
            return [whole, *reviews] if page.text else [replace(result, date=day), *reviews]
        return [result]

    async def _page(self, url: str) -> Page:
        if (page := self._pages.get(url)) is None:
            address, html = await fetch_page(url, allow_private=self._settings.fetch_private_addresses)
            page = await asyncio.to_thread(extract_page, html)
            # Not the address that the page declares: any page can call itself a news agency's.
            page = self._pages[url] = replace(page, url=address, text=page.text[:READ_CHARS])
        return page
