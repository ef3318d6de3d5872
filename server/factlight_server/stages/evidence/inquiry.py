"""The one way from a statement to its verdict. A check's claims share a search, and what the models have read."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from factlight import Claim, Evidence, EvidenceItem, Notice
from factlight_server import notices
from factlight_server.errors import ModelUnavailable
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.loader import Models
from factlight_server.models.pronouns import NamesIn
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.outlets.urls import page_key
from factlight_server.sources.search.web import Search
from factlight_server.stages.evidence.decide.decision import over_parts
from factlight_server.stages.evidence.gather.independence import independent_of
from factlight_server.stages.evidence.gather.retrieval import Retriever
from factlight_server.stages.evidence.gather.trust import TRUSTED
from factlight_server.stages.evidence.read.items import items_for
from factlight_server.stages.evidence.state.parts import parts_of
from factlight_server.stages.evidence.thresholds import (
    DOCUMENTS_READ,
    PAGES_KEPT,
    SAME_CLAIM_FROM,
    SEARCHED_SENTENCES,
    WHOLE_CHARS,
)
from factlight_server.stages.evidence.toolkit import Toolkit, load_toolkit
from factlight_server.text.language import ENGLISH, language_of
from factlight_server.text.words import keywords

Decide = Callable[[Claim, Sequence[EvidenceItem]], Evidence]


class Inquiry:
    def __init__(
        self, subject: Subject, search: Search, retriever: Retriever, models: Models, rate: RateOutlet, decide: Decide
    ) -> None:
        self.subject = subject
        self.search = search
        self.decide = decide
        self._retriever = retriever
        self._models = models
        self._rate = rate
        self._sent = [Candidate.of(document, "caller") for document in subject.documents]
        self._toolkits: dict[bool, Toolkit] = {}
        self._warnings: list[Notice] = []
        self._searches_left = SEARCHED_SENTENCES
        self._pages: list[Candidate] = []

    @property
    def warnings(self) -> list[Notice]:
        return [*self._warnings, *self.search.warnings]

    @property
    def searches_the_web(self) -> bool:
        return bool(self.search.sources.of_claims) and self.subject.may_search

    @property
    def why_not_searched(self) -> list[Notice]:
        if self.subject.own_evidence_only or self.searches_the_web:
            return []
        cause = (
            "the check has its own sources" if self.search.sources.of_claims else "the server asks no outside source"
        )
        return [notices.WEB_NOT_SEARCHED(cause="the check is private" if self.subject.private else cause)]

    async def toolkit(self, *, is_english: bool = True) -> Toolkit:
        if is_english not in self._toolkits:
            self._toolkits[is_english] = await load_toolkit(self._models, self.subject.owner, is_english=is_english)
        return self._toolkits[is_english]

    def keep(self, pages: Sequence[Candidate]) -> None:
        """Pages that were found for one claim are at hand for the next."""
        self._pages = [*pages, *self._pages[: max(0, PAGES_KEPT - len(pages))]]

    async def search_for(self, query: str, language: str) -> None:
        self._searches_left -= 1
        queries = [query] if self._searches_left >= 0 else []
        for found in await self._retriever.from_web(self.subject, self.search, queries, (), language):
            self.keep(found.documents)

    async def weigh(
        self,
        claim: Claim,
        *,
        as_written: str = "",
        topic: Sequence[str] = (),
        rated: Sequence[EvidenceItem] = (),
        may_part: bool = True,
    ) -> Evidence:
        """`claim` has its pronouns resolved. If there is a `topic`, documents about another may not speak."""
        documents = await self.gather(claim.text, claim.language, topic) if claim.text else []
        known = {(item.url, item.reason) for item in rated}
        read = [item for item in await self.read(claim, documents) if (item.url, item.reason) not in known]
        evidence = self.decide(claim, [replace(item, id=number) for number, item in enumerate([*rated, *read], 1)])
        # The pronoun may have meant someone else, so a cross must stand without our reading of it.
        if evidence.verdict == "fake" and as_written not in ("", claim.text):
            unresolved = replace(claim, text=as_written)
            if self.decide(unresolved, await self.read(unresolved, documents)).verdict != "fake":
                return replace(evidence, verdict="uncertain", confidence=0, decisive=False, rule="thin")
        if (
            may_part
            and evidence.rule in ("thin", "other_subject")
            and claim.language == ENGLISH
            and any(map(_bears_on_a_part, read))
        ):
            evidence = await self._in_parts(claim, topic, may_cross=as_written in ("", claim.text)) or evidence
        return replace(evidence, rule="search_failed") if self.search.failures and not evidence.items else evidence

    async def _in_parts(self, claim: Claim, topic: Sequence[str], *, may_cross: bool) -> Evidence | None:
        """The facts of one sentence may stand far apart in its sources."""
        parts = await in_background(parts_of, claim.text, await self.toolkit())
        if len(parts) == 1 and len(parts[0]) >= len(claim.text) - 1:
            return None
        found = over_parts(
            [await self.weigh(replace(claim, text=part), topic=topic, may_part=False) for part in parts], parts
        )
        return found if may_cross or found.verdict != "fake" else None

    async def gather(self, query: str, language: str, topic: Sequence[str] = ()) -> list[Candidate]:
        """The documents at hand: the caller's, the pages found so far, and the library's."""
        if self.subject.own_evidence_only:
            return self._sent
        general = await self._retriever.from_library(query) if topic else []
        query = " ".join([*topic, query])
        others = [*self._pages, *(await self._retriever.from_library(query) if language == ENGLISH else []), *general]
        articles, problems = await self._retriever.from_kiwix_files(query, language)
        # The live article is newer than its copy.
        others += [
            one
            for one in articles
            if not one.url or all(page_key(one.url) != page_key(page.url) for page in self._pages)
        ]
        self._warnings += (
            [notices.COPY_NOT_SEARCHED(cause=" ".join(problems))] if problems and not self._warnings else []
        )
        with self._noting_missing_models():
            others += await self._retriever.from_library_across(query, language)
        if topic:
            others = await in_background(_not_of_another, topic, others, (await self.toolkit()).english_names)
        return await asyncio.to_thread(independent_of, self.subject, [*self._sent, *others])

    async def read(
        self, claim: Claim, documents: Sequence[Candidate], question: str = "", most: int = DOCUMENTS_READ
    ) -> list[EvidenceItem]:
        english, others = await asyncio.to_thread(self._by_toolkit, claim, documents)
        options = {"own_evidence_only": self.subject.own_evidence_only, "question": question, "most": most}
        options["others_like"] = self._retriever.others_like
        read = partial(items_for, claim, rate=self._rate, **options)  # type: ignore[arg-type]
        items = await in_background(read, english, await self.toolkit()) if english else []
        if others:
            with self._noting_missing_models():
                items += await in_background(read, others, await self.toolkit(is_english=False))
        return items

    def _by_toolkit(self, claim: Claim, documents: Sequence[Candidate]) -> list[list[tuple[Candidate, str]]]:
        """A foreign page that a search turned up is no reason to fetch the multilingual models."""
        groups: list[list[tuple[Candidate, str]]] = [[], []]
        is_foreign_wanted = claim.language != ENGLISH or self._retriever.others.are_in_use
        for one in documents:
            language = language_of(one.review.claim if one.review else one.matched or one.text, claim.language)
            is_foreign = {claim.language, language} != {ENGLISH}
            if not is_foreign or is_foreign_wanted or one.origin == "caller":
                groups[is_foreign].append((one, language))
        return groups

    @contextmanager
    def _noting_missing_models(self) -> Iterator[None]:
        try:
            yield
        except ModelUnavailable as error:
            self._warnings = [notices.LANGUAGES_UNAVAILABLE(cause=error)]


def _bears_on_a_part(item: EvidenceItem) -> bool:
    return item.trust == TRUSTED and item.relevance >= SAME_CLAIM_FROM


def _not_of_another(topic: Sequence[str], documents: Sequence[Candidate], names_in: NamesIn) -> list[Candidate]:
    """Those that name the topic, or speak of things in general. "The bridge" is not that of another town."""
    named = [max(keywords(name), key=len) for name in topic]

    def is_general(document: Candidate) -> bool:
        found = names_in(f"{document.title or ''}. {(document.matched or document.text)[:WHOLE_CHARS]}")
        return all(name.kind == "MISC" for name in found)

    return [
        one
        for one in dict.fromkeys(documents)
        if any(word in f"{one.title} {one.text}".lower() for word in named) or is_general(one)
    ]
