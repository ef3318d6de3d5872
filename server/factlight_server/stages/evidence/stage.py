"""The evidence stage: states a text's claims, searches for them, and has each weighed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from factlight import (
    Check,
    Claim,
    Evidence,
    EvidenceItem,
    FactCheck,
    ImageReport,
    Notice,
    Quote,
    Triple,
    Verdict,
    WeighedClaim,
)
from factlight_server import notices
from factlight_server.inputs.subject import Subject
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, SENTENCES
from factlight_server.models.llm.interface import LlmError
from factlight_server.models.loader import Models
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.ratings import RateOutlet
from factlight_server.sources.search.triples import most_relevant
from factlight_server.stages.evidence.decide.decision import decide
from factlight_server.stages.evidence.decide.rule import Rule
from factlight_server.stages.evidence.gather.independence import same_words, unread
from factlight_server.stages.evidence.gather.retrieval import Retriever
from factlight_server.stages.evidence.inquiry import Inquiry
from factlight_server.stages.evidence.read.items import item_of_fact_check
from factlight_server.stages.evidence.read.links import Link, as_read_together, together
from factlight_server.stages.evidence.read.quotes import verified
from factlight_server.stages.evidence.state.claims import (
    Claims,
    claims_with_image,
    language_of_subject,
    name_entities,
    pick_claims,
    reworded,
    statements_of,
)
from factlight_server.stages.evidence.thresholds import CLAIMS_UNDER_A_TICK, DOCUMENTS_FOR_A_PERSONA
from factlight_server.stages.evidence.toolkit import load_toolkit
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.method import Method
from factlight_server.text.language import ENGLISH, MEASURED, language_name

_CLAIM_SECONDS = 20


@dataclass(frozen=True)
class EvidenceResult:
    claims: Claims
    # The main claim first.
    weighed: list[WeighedClaim]
    image: ImageReport | None
    warnings: list[Notice]
    searched: list[str]


class EvidenceStage:
    def __init__(self, models: Models, retriever: Retriever, rate: RateOutlet, rule: Rule, method: Method) -> None:
        self._models = models
        self._retriever = retriever
        self._rate = rate
        self._rule = rule
        self._method = method

    async def begin(self, subject: Subject) -> Inquiry:
        rule = self._rule if subject.is_of_one_claim else self._rule.for_articles()
        rule = rule.for_drafts() if subject.is_draft else rule
        decision = partial(decide, rule=rule, as_the_paper=self._method.paper_rule)
        return Inquiry(
            subject, await self._retriever.begin(subject), self._retriever, self._models, self._rate, decision
        )

    async def state(self, inquiry: Inquiry) -> Claims:
        subject = inquiry.subject
        language = await asyncio.to_thread(language_of_subject, subject)
        picker, encoder = [
            await self._models.load(one) if language == ENGLISH else None for one in (SENTENCES, ENCODER)
        ]
        statements = await in_background(statements_of, subject, picker, encoder, language)
        is_longer_post = subject.is_of_one_claim and len(statements) > 1 and language in MEASURED
        toolkit = await inquiry.toolkit(is_english=language == ENGLISH) if is_longer_post else None
        return await in_background(pick_claims, subject, statements, picker, encoder, toolkit, language)

    async def run(
        self, inquiry: Inquiry, picked: Claims, fact_checks: Sequence[FactCheck], llm: MeteredLlm | None
    ) -> EvidenceResult:
        """The `fact_checks` that matched the text enter the decision on its main claim."""
        subject, search = inquiry.subject, inquiry.search
        is_english = picked.main.language == ENGLISH
        main, entities, warnings = await self._main_claim(subject, picked.main, llm if is_english else None)
        claims = [main, *picked.further]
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

        async def weigh(claim: Claim, triples: Sequence[Triple] = (), rated: Sequence[EvidenceItem] = ()) -> None:
            claim = replace(claim, made_on=subject.made_on)
            evidence = await inquiry.weigh(claim, as_written=picked.as_written.get(claim.text, ""), rated=rated)
            before = sum(len(one.evidence.items) for one in weighed)
            items = [replace(item, id=before + item.id) for item in evidence.items]
            background = await asyncio.to_thread(most_relevant, claim.text, triples)
            weighed.append(WeighedClaim(claim=claim, evidence=replace(evidence, items=items, triples=background)))

        asserted = [one for one in fact_checks if one.asserted and one.meaning != "unknown"]
        rated = await asyncio.to_thread(lambda: [item_of_fact_check(one, self._rate) for one in asserted])
        for claim, findings in zip(claims, found, strict=True):
            inquiry.keep([*findings.documents, *image.pages])
            await weigh(claim, findings.triples, [] if weighed else rated)
        # A tick for the headline must not cover a sentence that the documents at hand contradict.
        if not subject.every_claim and (subject.is_of_one_claim or weighed[0].evidence.verdict == "real"):
            for claim in picked.rest[:CLAIMS_UNDER_A_TICK]:
                await weigh(claim)
        warnings += image.warnings
        if claims[0].language not in MEASURED:
            warnings.append(notices.LANGUAGE_NOT_MEASURED(language=language_name(claims[0].language)))
        if claims[0].text and not weighed[0].evidence.items:
            warnings += inquiry.why_not_searched
        searched = await self._retriever.searched(subject, search)
        return EvidenceResult(picked, weighed, image.report, warnings + inquiry.warnings, searched)

    async def can_look_further(self, subject: Subject, check: Check) -> bool:
        assert check.evidence
        sent = [Candidate.of(document, "caller") for document in subject.documents]
        begun = [one for one in sent if any(item.quote in one.text for item in check.evidence.items)]
        return await self._retriever.has_sources(subject) or bool(
            await asyncio.to_thread(unread, begun, check.evidence.items)
        )

    async def look_further(
        self, subject: Subject, check: Check, persona: str, query: str, link: Link | None, *, on_web: bool
    ) -> tuple[Evidence, list[Notice]]:
        """The evidence, with unread passages that a persona's search finds, each weighed against the claim."""
        assert check.claim and check.evidence
        claim, known, inquiry = check.claim, check.evidence.items, await self.begin(subject)
        if on_web:
            await inquiry.search_for(query, claim.language)
        found = await inquiry.gather(query, claim.language)
        # The second of two linked passages may have been read, and found silent by itself.
        left = await asyncio.to_thread(unread, found, [link.item] if link else known)
        weighed = await inquiry.read(claim, left, query, DOCUMENTS_FOR_A_PERSONA)
        fresh = [item for item in weighed if not any(same_words(item.quote, other.quote) for other in known)]
        if link:
            known, fresh = await _linked(inquiry, claim, link, known, weighed)
        of_others = [item for other in check.other_claims for item in other.evidence.items]
        last_id = max((item.id for item in [*known, *of_others]), default=0)
        added = [replace(item, id=number, asked_by=persona) for number, item in enumerate(fresh, last_id + 1)]
        items = [*known, *added]
        evidence = replace(inquiry.decide(claim, items), triples=check.evidence.triples)
        return check.evidence if items == check.evidence.items else evidence, inquiry.search.warnings

    async def verified(self, subject: Subject, check: Check, verdict: Verdict, given: Sequence[Quote]) -> list[Quote]:
        assert check.claim and check.evidence
        claim, items = check.claim, check.evidence.items
        if verdict == "uncertain" or not given or claim.form == "open" or claim.language not in MEASURED:
            return []
        toolkit = await load_toolkit(self._models, subject.owner, is_english=claim.language == ENGLISH)
        return await in_background(verified, claim, items, verdict, given, toolkit)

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


async def _linked(
    inquiry: Inquiry, claim: Claim, link: Link, known: list[EvidenceItem], found: Sequence[EvidenceItem]
) -> tuple[list[EvidenceItem], list[EvidenceItem]]:
    """The known items and a new one, if it settles the claim together with the link. Both then take that side."""
    for item in found:
        joint = await inquiry.read(claim, [both]) if (both := together(link, item)) else []
        if joint and (second := as_read_together(item, joint[0])):
            pair = [one for one in known if one.id == link.item.id or one.quote == item.quote]
            read = [as_read_together(one, joint[0]) or one if one in pair else one for one in known]
            return read, [second] * (len(pair) < 2)
    return known, []
