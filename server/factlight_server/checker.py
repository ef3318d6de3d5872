"""Ties the stages together. Each step takes a check as it stands and returns the next state."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from msgspec.structs import replace

from factlight import Check, CheckRequest, Notice
from factlight_server import outcome
from factlight_server.evidence import stage as evidence_stage
from factlight_server.evidence.candidates import Candidate, independent_of
from factlight_server.evidence.claim import find_claim, plain_claim
from factlight_server.evidence.rule import shipped_rule
from factlight_server.intake import subject_of, unread_parts
from factlight_server.language import is_english
from factlight_server.llm.builtin import BuiltinLlm
from factlight_server.llm.interface import Llm, LlmError
from factlight_server.outlets.ratings import source_of
from factlight_server.panel.stage import deliberate
from factlight_server.runtime.catalog import ENCODER, SCREEN, STANCE
from factlight_server.runtime.models import Models
from factlight_server.screen import stage as screen_stage
from factlight_server.settings import Settings
from factlight_server.store.library import Library
from factlight_server.subject import Subject

_CLAIM_SECONDS = 20


class Checker:
    def __init__(self, settings: Settings, library: Library | None) -> None:
        self.models = Models(settings)
        self._settings = settings
        self._library = library
        self._llm = _llm_for(settings, self.models)

    async def screen(self, subject: Subject) -> Check:
        result = await asyncio.to_thread(screen_stage.screen, await self.models.load(SCREEN), subject)
        check = Check(
            id=secrets.token_hex(12),
            status="running",
            kind=subject.kind,
            title=subject.title or None,
            url=subject.url or None,
            verdict=result.verdict,
            confidence=min(99, round(100 * max(result.p_fake, 1 - result.p_fake))) if result.sure else 0,
            basis="screen",
            justification=screen_stage.explain(result),
            warnings=unread_parts(subject),
            screen=result,
            source=source_of(subject.url),
            checked_at=datetime.now(UTC),
        )
        return outcome.after_screen(subject, check)

    async def advance(self, subject: Subject, check: Check) -> AsyncIterator[Check]:
        """Runs the stage that `check.stage` names, yielding each new state."""
        if check.stage == "evidence":
            yield await self._weigh_evidence(subject, check)
        else:
            async for state in self._convene_panel(subject, check):
                yield state

    async def run(self, request: CheckRequest) -> AsyncIterator[Check]:
        """Every state of a check, with no server and no job."""
        subject = await subject_of(request, self._settings)
        yield (check := await self.screen(subject))
        while check.stage:
            async for state in self.advance(subject, check):
                yield (check := state)

    async def close(self) -> None:
        if self._llm:
            await self._llm.close()
        await self.models.close()

    def _llm_allowed(self, subject: Subject) -> Llm | None:
        return None if subject.private and self._settings.llm_is_outside else self._llm

    async def _weigh_evidence(self, subject: Subject, check: Check) -> Check:
        try:
            claim = await asyncio.wait_for(find_claim(subject, self._llm_allowed(subject)), _CLAIM_SECONDS)
        except (LlmError, TimeoutError) as error:
            claim = plain_claim(subject)
            cause = error if isinstance(error, LlmError) else LlmError("The LLM was too slow to find the claim.")
            check = outcome.warned(check, Notice(cause.code, str(cause)))
        check = replace(check, claim=claim)
        if not is_english(claim.text if claim.origin == "caller" else f"{claim.text} {subject.text[:500]}"):
            return outcome.in_unknown_language(check)

        candidates = await asyncio.to_thread(self._gather, subject, claim.text)
        items = []
        if candidates:
            encoder, nli = await self.models.load(ENCODER), await self.models.load(STANCE)
            items = await asyncio.to_thread(evidence_stage.weigh, claim.text, candidates, encoder, nli)
        return outcome.after_evidence(subject, check, evidence_stage.conclude(items, shipped_rule()))

    def _gather(self, subject: Subject, claim: str) -> list[Candidate]:
        found = [Candidate.of(document, "caller") for document in subject.documents]
        if self._library:
            found += [Candidate.of(document, "library") for document in self._library.search(claim)]
        return independent_of(subject, found)

    async def _convene_panel(self, subject: Subject, check: Check) -> AsyncIterator[Check]:
        assert check.claim and check.evidence
        if (llm := self._llm_allowed(subject)) is None:
            cause = "the check is private and the LLM is an outside service" if self._llm else "FACTLIGHT_LLM is off"
            yield outcome.finished(outcome.warned(check, Notice("panel_skipped", f"No panel sat: {cause}.")))
            return
        full = self._settings.llm_authority == "full" and not llm.small
        try:
            async for progress in deliberate(
                llm,
                subject,
                check.claim.text,
                check.evidence,
                rounds=self._settings.panel_rounds,
                full_authority=full,
            ):
                state = replace(check, panel=progress.panel)
                yield (outcome.after_panel(subject, state, progress.verdict, full) if progress.panel.judge else state)
        except LlmError as error:
            notice = Notice(error.code, f"{error} The evidence stage's verdict stands.")
            yield outcome.finished(outcome.warned(replace(check, panel=None), notice))


def _llm_for(settings: Settings, models: Models) -> Llm | None:
    if settings.llm == "off":
        return None
    if settings.llm == "local":
        return BuiltinLlm(settings, models)
    # Importing `openai` takes most of a second.
    from factlight_server.llm.endpoint import EndpointLlm

    return EndpointLlm(settings)
