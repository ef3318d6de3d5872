"""One check's weighing of its claims. They share a search, the documents sent, and what the models have read."""

import asyncio
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from factlight import Evidence, EvidenceItem, Notice
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, NAMES, STANCE
from factlight_server.models.loader import Models
from factlight_server.models.names import Name
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.search.source import Findings
from factlight_server.sources.search.web import Search
from factlight_server.stages.evidence.independence import independent_of
from factlight_server.stages.evidence.own_sources import OwnSources
from factlight_server.stages.evidence.reading import EvidenceModels
from factlight_server.stages.evidence.retrieval import Retriever
from factlight_server.stages.evidence.weighing import weigh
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
        self._sent: OwnSources | None = None
        self._searches_left = SEARCHED_SENTENCES
        self._pages: list[Candidate] = []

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

    async def weigh(self, claim: str, found: Findings, first_id: int = 1) -> Evidence:
        if not claim:
            return self.decide([])
        if self.subject.own_evidence_only:
            return await in_background((await self.sent()).weigh, claim, claim, first_id)
        self._pages += found.documents
        library = await self._retriever.from_library(self.subject, claim)
        return await self._against(claim, [*self._documents, *found.documents, *library], first_id)

    async def weigh_sentence(self, claim: str, as_written: str, topic: Sequence[Name]) -> Evidence:
        """`claim` has its pronouns resolved. If there is a `topic`, only documents that name it may speak."""
        if self.subject.own_evidence_only:
            return await in_background((await self.sent()).weigh, claim, as_written)
        query = " ".join([*(name.text for name in topic), claim])
        self._searches_left -= 1
        found = await self._retriever.from_web(
            self.subject, self.search, [query][: max(0, self._searches_left + 1)], ()
        )
        self._pages = [*(page for one in found for page in one.documents), *self._pages][:_PAGES_KEPT]
        others = [*self._pages, *await self._retriever.from_library(self.subject, query)]
        documents = [*self._documents, *await asyncio.to_thread(_about, topic, others)]
        evidence = await self._against(claim, documents)
        # The pronoun may have meant someone else, so a cross must stand without our reading of it.
        if evidence.verdict == "fake" and claim != as_written:
            unresolved = await self._against(as_written, documents)
            return (
                evidence
                if unresolved.verdict == "fake"
                else replace(evidence, verdict="uncertain", confidence=0, decisive=False, rule="thin")
            )
        if evidence.verdict == "uncertain" and (sent := await self.sent()).documents:
            is_altered = await in_background(sent.has_altered_twin, as_written)
            return await in_background(sent.weigh, claim, as_written) if is_altered else evidence
        return evidence

    async def _against(self, claim: str, documents: Sequence[Candidate], first_id: int = 1) -> Evidence:
        candidates = await self._independent(documents)
        items = (
            await in_background(weigh, claim, candidates, await self.models(), self._rate, first_id)
            if candidates
            else []
        )
        evidence = self.decide(items)
        return replace(evidence, rule="search_failed") if self.search.failures and not items else evidence

    async def _independent(self, documents: Sequence[Candidate]) -> list[Candidate]:
        return await asyncio.to_thread(independent_of, self.subject, documents)


def _about(topic: Sequence[Name], documents: Sequence[Candidate]) -> list[Candidate]:
    named = [max(keywords(name.text), key=len) for name in topic]
    return [one for one in documents if not named or any(word in f"{one.title} {one.text}".lower() for word in named)]
