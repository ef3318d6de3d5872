"""Asks all outside sources together, and reads the pages that they point to, under one deadline."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest

import httpx
from cachetools import TTLCache

from factlight import Notice
from factlight_server import notices
from factlight_server.errors import InvalidInput
from factlight_server.settings import Settings
from factlight_server.sources.candidate import READ_CHARS, Candidate
from factlight_server.sources.outlets.urls import page_key
from factlight_server.sources.pages.extract import Page, extract_page
from factlight_server.sources.pages.extractor import Extractor
from factlight_server.sources.pages.fetch import fetch_page
from factlight_server.sources.pages.pdf import extract_pdf
from factlight_server.sources.search import gateway
from factlight_server.sources.search.contact import CONTACT_NOTE, user_agent
from factlight_server.sources.search.gateway import SourceError
from factlight_server.sources.search.limits import NotesInMemory, SharedNotes
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.registry import SEARCHES_NOTE, TITLES, WIKIMEDIA, Sources, open_sources, remedy
from factlight_server.sources.search.source import Findings, Source
from factlight_server.sources.search.vision import Sighting
from factlight_server.text.dates import date_if_clear

log = logging.getLogger(__name__)

_PAGES_PER_SOURCE = 4


@dataclass
class Search:
    """One check's search: when it must end, and the sources that have failed it."""

    deadline: float
    sources: Sources
    remedy: Callable[[str, SourceError], str]
    refresh: bool = False
    failures: dict[str, SourceError] = field(default_factory=dict)

    @property
    def warnings(self) -> list[Notice]:
        failures = sorted(self.failures.items())
        causes = "; ".join(f"{TITLES[name]} {error}" for name, error in failures)
        remedies = " ".join(dict.fromkeys(self.remedy(name, error) for name, error in failures))
        return [notices.SOURCE_FAILED(causes=causes, remedies=remedies)] if causes else []

    async def ask(self, name: str, work: Awaitable[None]) -> None:
        gateway.deadline.set(self.deadline)
        gateway.refresh.set(self.refresh)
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
    def __init__(self, settings: Settings, notes: SharedNotes | None = None) -> None:
        self.extractor = Extractor()
        self._settings = settings
        self._notes = notes or NotesInMemory()
        self._http = httpx.AsyncClient(timeout=None)
        self._opened: tuple[str | None, Sources] | None = None
        self._pages: TTLCache[str, Page] = TTLCache(200, 900)

    async def contact(self) -> str | None:
        return self._settings.contact or await asyncio.to_thread(self._notes.get, CONTACT_NOTE) or None

    async def source_names(self) -> list[str]:
        """Read each time, since another process may have stored the operator's choice."""
        is_off = not self._settings.fixes_searches and await asyncio.to_thread(self._notes.get, SEARCHES_NOTE) == "off"
        return [] if is_off else self._settings.source_names

    async def needs_contact(self) -> bool:
        return any(name in WIKIMEDIA for name in await self.source_names()) and not await self.contact()

    async def begin(self, *, refresh: bool = False) -> Search:
        contact = await self.contact()
        if self._opened is None or self._opened[0] != contact:
            self._http.headers["User-Agent"] = user_agent(contact)
            self._opened = contact, open_sources(self._settings, contact, self._http, self._notes, self.extractor)
        advise = partial(remedy, settings=self._settings, contact=contact)
        sources = self._opened[1] if await self.source_names() else Sources([], None)
        return Search(time.monotonic() + self._settings.search_seconds, sources, advise, refresh)

    async def read_page(self, url: str, *, as_evidence: bool = False) -> Page:
        agent, allow_private = user_agent(await self.contact()), self._settings.fetch_private_addresses
        address, content = await fetch_page(url, agent, allow_private=allow_private)
        if isinstance(content, bytes):
            page = await self.extractor.run(extract_pdf, content)
        else:
            page = await self.extractor.run(partial(extract_page, url=address, as_evidence=as_evidence), content)
        # Not the address that the page declares: any page can call itself a news agency's.
        return replace(page, url=address)

    async def find(self, search: Search, query: Query) -> Findings:
        async def from_source(source: Source) -> Findings:
            await search.ask(source.name, source.search(query, found := Findings()))
            found.documents = await self._read_pages(search, found.documents, _PAGES_PER_SOURCE)
            return found

        findings = await asyncio.gather(*map(from_source, search.sources.of_claims))
        # In turns, so that each source's best results come before any one's worst.
        documents = chain.from_iterable(zip_longest(*(found.documents for found in findings)))
        return Findings([one for one in documents if one], [one for found in findings for one in found.triples])

    async def examine(self, search: Search, jpeg: bytes) -> Sighting:
        sighting = Sighting()
        if vision := search.sources.of_images:
            await search.ask(vision.name, vision.examine(jpeg, sighting))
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
            page = await asyncio.wait_for(self._page(result.url, search), search.deadline - time.monotonic())
            if page.wall and not page.reviews:
                return [result]
            day, title = date_if_clear(page.date) or result.date, result.title or page.title or None
            text = page.text if result.text in page.text else f"{result.text}\n\n{page.text}"
            # After a redirect, the words are those of the site that it led to.
            moved = page_key(page.url) != page_key(result.url)
            whole = replace(result, url=page.url, title=title, date=day, text=page.text if moved else text)
            reviews = [Candidate.of_review(review, page.url, title, day, result.origin) for review in page.reviews]
            return [whole, *reviews] if page.text else [replace(result, date=day), *reviews]
        return [result]

    async def _page(self, url: str, search: Search) -> Page:
        if search.refresh or (page := self._pages.get(url)) is None:
            page = await self.read_page(url, as_evidence=True)
            page = self._pages[url] = replace(page, text=page.text[:READ_CHARS])
        return page
