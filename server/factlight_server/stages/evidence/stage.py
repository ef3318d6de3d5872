"""The evidence stage: finds the claims, gathers documents, weighs them, and applies the rule."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from msgspec.structs import replace

from factlight import Check, Claim, Evidence, ImageReport, Notice, Triple, WeighedClaim
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import SENTENCES
from factlight_server.models.llm.interface import LlmError
from factlight_server.models.loader import Models
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.stages.evidence.claim import (
    Claims,
    claims_with_image,
    language_of_subject,
    name_entities,
    pick_claims,
    reworded,
)
from factlight_server.stages.evidence.conclusion import conclude
from factlight_server.stages.evidence.independence import independent_of, unread
from factlight_server.stages.evidence.inquiry import Inquiry
from factlight_server.stages.evidence.retrieval import Retriever
from factlight_server.stages.evidence.rule import Rule
from factlight_server.stages.evidence.weighing import FOR_A_QUESTION, same_words, weigh_for_question
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.method import Method
from factlight_server.text.bm25 import lexical_scores
from factlight_server.text.language import ENGLISH, MEASURED, language_name
from factlight_server.text.words import names

_CLAIM_SECONDS = 20
_MAX_TRIPLES = 10
_QUERY_WORDS = 20


@dataclass(frozen=True)
class EvidenceResult:
    claims: Claims
    # The main claim first.
    weighed: list[WeighedClaim]
    image: ImageReport | None
    warnings: list[Notice]


class EvidenceStage:
    def __init__(self, models: Models, retriever: Retriever, rate: RateOutlet, rule: Rule, method: Method) -> None:
        self._models = models
        self._retriever = retriever
        self._rate = rate
        self._rule = rule
        self._method = method

    async def begin(self, subject: Subject) -> Inquiry:
        rule = self._rule if subject.is_of_one_claim else self._rule.for_articles()
        decide = partial(conclude, rule=rule, as_the_paper=self._method.paper_rule)
        return Inquiry(subject, await self._retriever.begin(subject), self._retriever, self._models, self._rate, decide)

    async def run(self, inquiry: Inquiry, llm: MeteredLlm | None) -> EvidenceResult:
        subject, search = inquiry.subject, inquiry.search
        language = await asyncio.to_thread(language_of_subject, subject)
        picker = await self._models.load(SENTENCES) if language == ENGLISH else None
        picked = await in_background(pick_claims, subject, picker, language)
        main, entities, warnings = await self._main_claim(subject, picked.main, llm if picker else None)
        claims = [replace(claim, language=language) for claim in (main, *picked.further)]
        looking = asyncio.create_task(self._retriever.by_image(subject, search))
        try:
            if subject.kind == "claim" and (report := (await looking).report):
                claims = claims_with_image(subject, claims, report.text)
            texts = [claim.text for claim in claims]
            found = await self._retriever.from_web(subject, search, texts, entities or None, claims[0].language)
            image = await looking
        finally:
            looking.cancel()

        weighed: list[WeighedClaim] = []
        for claim, findings in zip(claims, found, strict=True):
            findings.documents += image.pages
            evidence = await inquiry.weigh(claim, findings, 1 + sum(len(one.evidence.items) for one in weighed))
            triples = await asyncio.to_thread(_most_relevant, claim.text, findings.triples)
            weighed.append(WeighedClaim(claim=claim, evidence=replace(evidence, triples=triples)))
        warnings += image.warnings
        if claims[0].language not in MEASURED:
            warnings.append(notices.LANGUAGE_NOT_MEASURED(language=language_name(claims[0].language)))
        if claims[0].text and not weighed[0].evidence.items:
            warnings += inquiry.why_not_searched
        return EvidenceResult(picked, weighed, image.report, warnings + inquiry.warnings)

    async def can_look_further(self, subject: Subject, check: Check) -> bool:
        assert check.evidence
        sent = [Candidate.of(document, "caller") for document in subject.documents]
        begun = [one for one in sent if any(item.quote in one.text for item in check.evidence.items)]
        return await self._retriever.has_sources(subject) or bool(
            await asyncio.to_thread(unread, begun, check.evidence.items)
        )

    async def look_further(
        self, subject: Subject, check: Check, persona: str, question: str, *, on_web: bool
    ) -> tuple[Evidence, list[Notice]]:
        """The evidence, with unread passages that bear on a persona's question, each weighed against the claim."""
        assert check.claim and check.evidence
        claim, known = check.claim.text, check.evidence.items
        query = " ".join(
            [*(name for name in names(claim)[:2] if name not in question), *question.split()[:_QUERY_WORDS]]
        )
        inquiry = await self.begin(subject)
        search = inquiry.search
        documents = [Candidate.of(document, "caller") for document in subject.documents]
        for found in await self._retriever.from_web(
            subject, search, [query] if on_web else [], (), check.claim.language
        ):
            documents += found.documents
        documents += await inquiry.from_library(query, check.claim.language)
        if not (left := await asyncio.to_thread(lambda: unread(independent_of(subject, documents), known))):
            return check.evidence, search.warnings
        if check.claim.language == ENGLISH:
            weighed = await in_background(weigh_for_question, query, claim, left, await inquiry.models(), self._rate)
        else:
            weighed = (await inquiry.read_across(check.claim, left))[:FOR_A_QUESTION]
        of_others = [item for other in check.other_claims for item in other.evidence.items]
        last_id = max((item.id for item in [*known, *of_others]), default=0)
        fresh = [item for item in weighed if not any(same_words(item.quote, other.quote) for other in known)]
        added = [replace(item, id=number, asked_by=persona) for number, item in enumerate(fresh, last_id + 1)]
        evidence = replace(inquiry.decide([*known, *added]), triples=check.evidence.triples)
        return evidence if added else check.evidence, search.warnings

    async def _main_claim(
        self, subject: Subject, claim: Claim, llm: MeteredLlm | None
    ) -> tuple[Claim, list[str], list[Notice]]:
        """The claim, any names in it that the LLM chose for the knowledge graphs, and any warning."""
        try:
            claim = await asyncio.wait_for(reworded(claim, subject, llm), _CLAIM_SECONDS) if llm else claim
            if llm and self._method.llm_names_entities and llm.model.ready and claim.text:
                return claim, await asyncio.wait_for(name_entities(claim, llm), _CLAIM_SECONDS), []
        except LlmError as error:
            return claim, [], [error.warning()]
        except TimeoutError:
            return claim, [], [notices.LLM_UNAVAILABLE(cause="The LLM was too slow to find the claim.")]
        return claim, [], []


def _most_relevant(claim: str, triples: Sequence[Triple]) -> list[Triple]:
    """Those that share words with the claim, then each entity's leading ones in turn."""
    shared = lexical_scores(claim, [f"{triple.relation} {triple.object}" for triple in triples])
    places = {triple.url: count() for triple in triples}
    order = [
        (-score, next(places[triple.url]), at) for at, (score, triple) in enumerate(zip(shared, triples, strict=True))
    ]
    return [triples[at] for *_, at in sorted(order)[:_MAX_TRIPLES]]
