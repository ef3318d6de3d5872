"""Runs the evidence stage: gathers from the caller, the library and the web, and has each claim weighed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from msgspec.structs import replace

from factlight import Check, Claim, Evidence, EvidenceItem, ImageReport, Notice, Triple, WeighedClaim
from factlight_server.errors import InvalidInput
from factlight_server.evidence.candidates import Candidate, independent_of
from factlight_server.evidence.claim import claims_with_image, further_claims
from factlight_server.evidence.reading import EvidenceModels
from factlight_server.evidence.rule import Rule
from factlight_server.evidence.scores import lexical_scores, meaning
from factlight_server.evidence.stage import conclude
from factlight_server.evidence.weighing import same_words, weigh
from factlight_server.evidence.words import names
from factlight_server.images import pictures
from factlight_server.images.ocr import read_picture_text
from factlight_server.images.report import image_report
from factlight_server.language import is_english
from factlight_server.outlets.ratings import RateOutlet
from factlight_server.outlets.urls import page_key
from factlight_server.runtime.background import in_background
from factlight_server.runtime.catalog import ENCODER, NAMES, STANCE
from factlight_server.runtime.models import Models
from factlight_server.search.query import Query, query_for
from factlight_server.search.source import Findings
from factlight_server.search.vision import Sighting
from factlight_server.search.web import Search, Web
from factlight_server.store.library import Library
from factlight_server.subject import Subject

_MAX_TRIPLES = 10
_QUERY_WORDS = 20
_FURTHER_ITEMS = 3


@dataclass(frozen=True)
class Investigation:
    # The main claim first. Empty if it is in a language that the models do not know.
    claims: list[WeighedClaim]
    image: ImageReport | None
    warnings: list[Notice]


class Investigator:
    def __init__(
        self, models: Models, library: Library | None, web: Web, rate: RateOutlet, rule: Rule, *, as_the_paper: bool
    ) -> None:
        self._rule = rule
        self._as_the_paper = as_the_paper
        self._models = models
        self._library = library
        self._web = web
        self._rate = rate

    async def investigate(self, subject: Subject, main: Claim, entities: Sequence[str] = ()) -> Investigation:
        """`entities` are the names to look up in knowledge graphs, in place of those found in the main claim."""
        claims = [main, *await asyncio.to_thread(further_claims, subject, main)]
        search = await self._web.begin(refresh=subject.refresh)
        looking = asyncio.create_task(self._examine_image(subject, search))
        try:
            if subject.kind == "claim" and (image := (await looking)[0]):
                claims = claims_with_image(subject, claims, image.text)
            context = "" if claims[0].origin == "caller" else subject.text[:500]
            if claims[0].text and not await asyncio.to_thread(is_english, f"{claims[0].text} {context}"):
                claims = []
            queries = [await self._query(subject, search, claim.text) for claim in claims]
            # Only the main claim gets background facts.
            queries = [
                query._replace(entities=() if at else entities or query.entities) for at, query in enumerate(queries)
            ]
            # Reading the image, or waiting for a model, is no time spent searching.
            search.deadline = (await self._web.begin()).deadline
            found = await asyncio.gather(*(self._find(search, query) for query in queries))
            image, image_pages, warnings = await looking
        finally:
            looking.cancel()

        weighed: list[WeighedClaim] = []
        for claim, findings in zip(claims, found, strict=True):
            findings.documents += image_pages
            first_id = 1 + sum(len(earlier.evidence.items) for earlier in weighed)
            weighed.append(await self._weigh(subject, claim, findings, first_id, bool(search.failures)))
        if weighed and not weighed[0].evidence.items and (subject.private or not search.sources.of_claims):
            cause = "the check is private" if subject.private else "the server asks no outside source"
            warnings.append(Notice("web_not_searched", f"The web was not searched, because {cause}."))
        return Investigation(weighed, image, warnings + search.warnings)

    async def search_further(
        self, subject: Subject, check: Check, persona: str, question: str
    ) -> tuple[Evidence | None, list[Notice]]:
        """Searches for a persona's question, and weighs the new pages against the claim. None if there are none."""
        assert check.claim and check.evidence
        claim, known = check.claim.text, check.evidence.items
        query = " ".join(
            [*(name for name in names(claim)[:2] if name not in question), *question.split()[:_QUERY_WORDS]]
        )
        search = await self._web.begin(refresh=subject.refresh)
        asked = (await self._query(subject, search, query))._replace(entities=())
        documents = (await self._find(search, asked)).documents + await self._from_library(query)
        seen = {page_key(item.url) for item in known if item.url}
        of_others = [item for other in check.other_claims for item in other.evidence.items]
        last_id = max((item.id for item in [*known, *of_others]), default=0)
        weighed = await self._items(subject, claim, [one for one in documents if page_key(one.url) not in seen], 1)
        fresh = [item for item in weighed if not any(same_words(item.quote, other.quote) for other in known)]
        added = [
            replace(item, id=number, asked_by=persona)
            for number, item in enumerate(fresh[:_FURTHER_ITEMS], last_id + 1)
        ]
        evidence = replace(self._conclude(subject, [*known, *added]), triples=check.evidence.triples)
        return evidence if added else None, search.warnings

    async def _query(self, subject: Subject, search: Search, text: str) -> Query:
        """Empty if nothing is to be asked."""
        if subject.private or not text or not search.sources.of_claims:
            return Query("")
        return await in_background(query_for, text, await self._models.load(ENCODER), await self._models.load(NAMES))

    async def _find(self, search: Search, query: Query) -> Findings:
        return await self._web.find(search, query) if query.text else Findings()

    async def _from_library(self, query: str) -> list[Candidate]:
        if not (library := self._library) or not query or await asyncio.to_thread(library.is_empty):
            return []
        encoder = await self._models.load(ENCODER)
        return await in_background(lambda: library.search(query, meaning(encoder.run(query))))

    async def _items(
        self, subject: Subject, claim: str, documents: list[Candidate], first_id: int
    ) -> list[EvidenceItem]:
        if not claim or not (candidates := await asyncio.to_thread(independent_of, subject, documents)):
            return []
        models = EvidenceModels(*[await self._models.load(spec) for spec in (ENCODER, NAMES, STANCE)])
        return await in_background(weigh, claim, candidates, models, self._rate, first_id)

    def _conclude(self, subject: Subject, items: Sequence[EvidenceItem]) -> Evidence:
        rule = self._rule if subject.kind == "claim" or subject.claim else self._rule.for_articles()
        return conclude(items, rule, as_the_paper=self._as_the_paper)

    async def _weigh(
        self, subject: Subject, claim: Claim, found: Findings, first_id: int, failed: bool
    ) -> WeighedClaim:
        documents = [Candidate.of(document, "caller") for document in subject.documents] + found.documents
        items = await self._items(subject, claim.text, documents + await self._from_library(claim.text), first_id)
        triples = await asyncio.to_thread(_most_relevant, claim.text, found.triples)
        evidence = replace(self._conclude(subject, items), triples=triples)
        return WeighedClaim(
            claim=claim, evidence=replace(evidence, rule="search_failed") if failed and not items else evidence
        )

    async def _examine_image(
        self, subject: Subject, search: Search
    ) -> tuple[ImageReport | None, list[Candidate], list[Notice]]:
        """The report, the pages that carry the image, and any warning."""
        if not subject.image:
            return None, [], []
        try:
            picture = await asyncio.to_thread(lambda: pictures.load_picture(pictures.bytes_of(subject.image)))
        except InvalidInput as error:
            return None, [], [Notice("image_not_checked", f"{error} Only the words were examined.")]
        jpeg = await asyncio.to_thread(pictures.as_jpeg, picture)
        seen = Sighting() if subject.private else await self._web.examine(search, jpeg)
        text = seen.text or await in_background(read_picture_text, picture)
        if self._library and (fingerprint := await asyncio.to_thread(pictures.fingerprint, picture)):
            seen.pages += await asyncio.to_thread(self._library.with_picture, fingerprint)
        return (
            await asyncio.to_thread(image_report, seen.entities, text, seen.pages, subject.url, self._rate),
            seen.pages,
            [],
        )


def _most_relevant(claim: str, triples: Sequence[Triple]) -> list[Triple]:
    """Those that share words with the claim, then each entity's leading ones in turn."""
    shared = lexical_scores(claim, [f"{triple.relation} {triple.object}" for triple in triples])
    places = {triple.url: count() for triple in triples}
    order = [
        (-score, next(places[triple.url]), at) for at, (score, triple) in enumerate(zip(shared, triples, strict=True))
    ]
    return [triples[at] for *_, at in sorted(order)[:_MAX_TRIPLES]]
