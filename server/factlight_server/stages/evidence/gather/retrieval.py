"""Gathers documents for the evidence stage: from the web, from the library, and by a check's image."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from factlight import ImageReport, Notice
from factlight_server import notices
from factlight_server.errors import InvalidInput
from factlight_server.inputs import pictures
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.likeness import Original
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, NAMES
from factlight_server.models.loader import Models
from factlight_server.models.ocr import read_picture_text
from factlight_server.models.session import Floats
from factlight_server.models.vectors import meaning
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.image_report import image_report
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.search.query import Query, foreign_query, query_for
from factlight_server.sources.search.registry import TITLES
from factlight_server.sources.search.source import Findings
from factlight_server.sources.search.vision import Sighting
from factlight_server.sources.search.web import Search, Web
from factlight_server.stages.other_languages import OtherLanguages
from factlight_server.text.language import ENGLISH, is_english


class Library(Protocol):
    def is_empty(self) -> bool: ...

    def search(self, claim: str, vector: Floats, across: bool = False) -> list[Candidate]: ...

    def articles(self, query: Query) -> tuple[list[Candidate], list[str]]: ...

    def holdings(self) -> list[str]: ...

    def others_like(self, document: Candidate) -> list[Candidate]: ...

    def originals(self, frames: Iterable[Frame]) -> list[Original]: ...


class ImageFindings(NamedTuple):
    report: ImageReport | None = None
    # Those that carry the image.
    pages: Sequence[Candidate] = ()
    warnings: Sequence[Notice] = ()


class Retriever:
    def __init__(
        self, models: Models, library: Library | None, web: Web, rate: RateOutlet, others: OtherLanguages
    ) -> None:
        self.others = others
        self._models = models
        self._library = library
        self._web = web
        self._rate = rate

    async def begin(self, subject: Subject) -> Search:
        return await self._web.begin(refresh=subject.refresh)

    async def has_sources(self, subject: Subject) -> bool:
        if subject.own_evidence_only:
            return False
        if subject.may_search and (await self.begin(subject)).sources.of_claims:
            return True
        return self._library is not None and not await asyncio.to_thread(self._library.is_empty)

    async def from_web(
        self, subject: Subject, search: Search, texts: Sequence[str], entities: Sequence[str] | None, language: str
    ) -> list[Findings]:
        """The first text also gets background facts: on `entities`, or if that is None on its own names."""
        queries = [await self._query(subject, search, text, language) for text in texts]
        queries = [
            query._replace(entities=() if at else query.entities if entities is None else entities)
            for at, query in enumerate(queries)
        ]
        # Reading an image, or waiting for a model, is no time spent searching.
        search.deadline = (await self._web.begin()).deadline
        return await asyncio.gather(*(self._find(search, query) for query in queries))

    async def from_library(self, query: str) -> list[Candidate]:
        if not (library := self._library) or await asyncio.to_thread(library.is_empty):
            return []
        encoder = await self._models.load(ENCODER)
        return await in_background(lambda: library.search(query, meaning(encoder.run(query))))

    async def from_kiwix_files(self, text: str, language: str) -> tuple[list[Candidate], list[str]]:
        """The articles, and what is wrong with any file."""
        return await in_background(self._library.articles, foreign_query(text, language)) if self._library else ([], [])

    async def searched(self, subject: Subject, search: Search) -> list[str]:
        sent = [f"the {len(subject.documents)} documents sent" if subject.documents[1:] else "the document sent"]
        held = (
            await asyncio.to_thread(self._library.holdings) if self._library and not subject.own_evidence_only else []
        )
        outside = [TITLES[one.name] for one in search.sources.of_claims if one.name not in search.failures]
        return [*sent * bool(subject.documents), *held, *outside * subject.may_search]

    def others_like(self, document: Candidate) -> list[Candidate]:
        return (
            self._library.others_like(document)
            if self._library and document.origin == "library" and not document.credit
            else []
        )

    async def from_library_across(self, query: str, language: str) -> list[Candidate]:
        """For an English query, only what is in another language."""
        if not (library := self._library) or not (encoder := await self.others.library_encoder(language)):
            return []
        await self.others.index(encoder)
        found = await in_background(lambda: library.search(query, meaning(encoder.run(query)), across=True))
        return [one for one in found if language != ENGLISH or not is_english(one.matched or one.text)]

    async def by_image(self, subject: Subject, search: Search) -> ImageFindings:
        if not subject.image:
            return ImageFindings()
        try:
            picture = await asyncio.to_thread(lambda: pictures.load_picture(pictures.bytes_of(subject.image)))
        except InvalidInput as error:
            return ImageFindings(warnings=[notices.IMAGE_NOT_CHECKED(cause=error)])
        jpeg = await asyncio.to_thread(pictures.as_jpeg, picture)
        seen = await self._web.examine(search, jpeg) if subject.may_search else Sighting()
        text = seen.text or await in_background(read_picture_text, picture)
        if self._library and not subject.own_evidence_only:
            seen.pages += [one.document for one in await in_background(self._library.originals, [Frame(None, picture)])]
        report = await asyncio.to_thread(image_report, seen.entities, text, seen.pages, subject.url, self._rate)
        return ImageFindings(report, seen.pages)

    async def _query(self, subject: Subject, search: Search, text: str, language: str) -> Query:
        """Empty if nothing is to be asked."""
        if not (subject.may_search and text and search.sources.of_claims):
            return Query("")
        if language != ENGLISH:
            return foreign_query(text, language)
        return await in_background(query_for, text, await self._models.load(ENCODER), await self._models.load(NAMES))

    async def _find(self, search: Search, query: Query) -> Findings:
        return await self._web.find(search, query) if query.text else Findings()
