"""One check's weighing of its claims. They share a search, the documents sent, and what the models have read."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from factlight import Claim, Evidence, EvidenceItem, Notice
from factlight_server import notices
from factlight_server.errors import ModelUnavailable
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, NAMES, STANCE
from factlight_server.models.loader import Models
from factlight_server.models.names import Name
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.search.source import Findings
from factlight_server.sources.search.web import Search
from factlight_server.stages.evidence.foreign_reading import ForeignModels, Words
from factlight_server.stages.evidence.foreign_weighing import weigh_across
from factlight_server.stages.evidence.independence import independent_of
from factlight_server.stages.evidence.own_sources import OwnSources, by_trusted_sources
from factlight_server.stages.evidence.reading import EvidenceModels
from factlight_server.stages.evidence.retrieval import Retriever
from factlight_server.stages.evidence.weighing import weigh
from factlight_server.text.language import ENGLISH, is_english
from factlight_server.text.words import keywords

Decide = Callable[[Sequence[EvidenceItem]], Evidence]

# Each costs a request to every outside source. Later sentences get the pages that were found for the earlier ones.
SEARCHED_SENTENCES = 20
_PAGES_KEPT = 40


class Inquiry:
    def __init__(
        self, subject: Subject, search: Search, retriever: Retriever, models: Models, rate: RateOutlet, decide: Decide
    ) -> None:
        self.subject = subject
        self.search = search
        self.decide = decide
        self._retriever = retriever
        self._loader = models
        self._rate = rate
        self._documents = [Candidate.of(document, "caller") for document in subject.documents]
        self._models: EvidenceModels | None = None
        self._foreign: ForeignModels | None = None
        self._warnings: list[Notice] = []
        self._sent: OwnSources | None = None
        self._searches_left = SEARCHED_SENTENCES
        self._pages: list[Candidate] = []

    @property
    def warnings(self) -> list[Notice]:
        return [*self._warnings, *self.search.warnings]

    @property
    def why_not_searched(self) -> list[Notice]:
        if self.subject.own_evidence_only or (self.search.sources.of_claims and not self.subject.private):
            return []
        cause = "the check is private" if self.subject.private else "the server asks no outside source"
        return [notices.WEB_NOT_SEARCHED(cause=cause)]

    async def models(self) -> EvidenceModels:
        if self._models is None:
            loaded = [await self._loader.load(spec) for spec in (ENCODER, NAMES, STANCE)]
            self._models = EvidenceModels(*(model.remembering() for model in loaded))
        return self._models

    async def sent(self) -> OwnSources:
        """Unless they are all that counts, without copies of the checked text."""
        if self._sent is None:
            documents = self._documents if self.subject.own_evidence_only else await self._independent(self._documents)
            self._sent = await asyncio.to_thread(OwnSources, documents, await self.models(), self._rate)
        return self._sent

    async def weigh(self, claim: Claim, found: Findings, first_id: int = 1) -> Evidence:
        if not claim.text:
            return self.decide([])
        if self.subject.own_evidence_only:
            return await self._against_sent(claim, claim.text, first_id)
        self._pages += found.documents
        library = await self.from_library(claim.text, claim.language)
        return await self._against(claim, [*self._documents, *found.documents, *library], first_id)

    async def weigh_sentence(self, claim: Claim, as_written: str, topic: Sequence[Name]) -> Evidence:
        """`claim` has its pronouns resolved. If there is a `topic`, only documents that name it may speak."""
        if self.subject.own_evidence_only:
            return await self._against_sent(claim, as_written)
        query = " ".join([*(name.text for name in topic), claim.text])
        self._searches_left -= 1
        queries = [query] if self._searches_left >= 0 else []
        found = await self._retriever.from_web(self.subject, self.search, queries, (), claim.language)
        self._pages = [*(page for one in found for page in one.documents), *self._pages][:_PAGES_KEPT]
        others = [*self._pages, *await self.from_library(query, claim.language)]
        documents = [*self._documents, *await asyncio.to_thread(_about, topic, others)]
        evidence = await self._against(claim, documents)
        # The pronoun may have meant someone else, so a cross must stand without our reading of it.
        if evidence.verdict == "fake" and claim.text != as_written:
            if (await self._against(replace(claim, text=as_written), documents)).verdict != "fake":
                return replace(evidence, verdict="uncertain", confidence=0, decisive=False, rule="thin")
        elif evidence.verdict == "uncertain" and claim.language == ENGLISH:
            is_altered = await in_background((await self.sent()).has_altered_twin, as_written)
            return await self._against_sent(claim, as_written) if is_altered else evidence
        return evidence

    async def from_library(self, query: str, language: str) -> list[Candidate]:
        found = await self._retriever.from_library(self.subject, query) if language == ENGLISH else []
        with self._noting_missing_models():
            found += await self._retriever.from_library_across(self.subject, query, language)
        return found

    async def read_across(self, claim: Claim, documents: Sequence[Candidate]) -> list[EvidenceItem]:
        """Those of the documents that the English models cannot read against this claim."""
        others = self._retriever.others
        if claim.language == ENGLISH:
            wanted = [one for one in documents if one.origin == "caller" or others.are_in_use]
            documents = await asyncio.to_thread(lambda: [one for one in wanted if not is_english(one.text)])
        if documents:
            with self._noting_missing_models():
                self._foreign = self._foreign or await others.models(claim.language)
                return await in_background(
                    weigh_across, Words(claim.text, claim.language), documents, self._foreign, self._rate
                )
        return []

    @contextmanager
    def _noting_missing_models(self) -> Iterator[None]:
        try:
            yield
        except ModelUnavailable as error:
            self._warnings = [notices.LANGUAGES_UNAVAILABLE(cause=error)]

    async def _against(self, claim: Claim, documents: Sequence[Candidate], first_id: int = 1) -> Evidence:
        candidates, items = await self._independent(documents), []
        if candidates and claim.language == ENGLISH:
            items = await in_background(weigh, claim.text, candidates, await self.models(), self._rate)
        evidence = self.decide(_joined(items, await self.read_across(claim, candidates), first_id))
        return replace(evidence, rule="search_failed") if self.search.failures and not evidence.items else evidence

    async def _against_sent(self, claim: Claim, as_written: str, first_id: int = 1) -> Evidence:
        sent = await self.sent()
        items = await in_background(sent.weigh, claim.text, as_written) if claim.language == ENGLISH else []
        return by_trusted_sources(_joined(items, await self.read_across(claim, sent.documents), first_id))

    async def _independent(self, documents: Sequence[Candidate]) -> list[Candidate]:
        return await asyncio.to_thread(independent_of, self.subject, documents)


def _joined(english: list[EvidenceItem], foreign: list[EvidenceItem], first_id: int) -> list[EvidenceItem]:
    """Beside English documents, another language's counts only if it takes a side."""
    known = {item.quote for item in english}
    added = [item for item in foreign if not english or (item.stance != "neutral" and item.quote not in known)]
    return [replace(item, id=number) for number, item in enumerate([*english, *added], first_id)]


def _about(topic: Sequence[Name], documents: Sequence[Candidate]) -> list[Candidate]:
    named = [max(keywords(name.text), key=len) for name in topic]
    return [one for one in documents if not named or any(word in f"{one.title} {one.text}".lower() for word in named)]
