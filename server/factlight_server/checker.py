"""Ties the stages together. Each step takes a check as it stands and returns the next state."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Engine

from factlight import Check, CheckRequest, Notice
from factlight_server import outcome
from factlight_server.errors import UserError
from factlight_server.evidence.claim import find_claim, name_entities, plain_claim
from factlight_server.evidence.rule import read_rule
from factlight_server.final.reading import reading_of
from factlight_server.final.stage import classify
from factlight_server.intake import fetched, subject_of
from factlight_server.investigator import Investigator
from factlight_server.language import is_english
from factlight_server.llm.builtin import BuiltinLlm
from factlight_server.llm.interface import Llm, LlmError
from factlight_server.llm.meter import MeteredLlm
from factlight_server.method import method_for
from factlight_server.outlets.ratings import source_of
from factlight_server.panel.confidence import read_calibration
from factlight_server.panel.stage import Sitting
from factlight_server.runtime.background import in_background
from factlight_server.runtime.catalog import FINAL, SCREEN
from factlight_server.runtime.models import Models
from factlight_server.screen import stage as screen_stage
from factlight_server.screen.lane import Lane
from factlight_server.search.web import Web
from factlight_server.settings import Settings
from factlight_server.store.library import Library
from factlight_server.store.notes import NotesDespiteOutages
from factlight_server.store.ratings import Ratings
from factlight_server.store.spending import Spending
from factlight_server.subject import Subject
from factlight_server.video.stage import Examiner

_CLAIM_SECONDS = 20


class Checker:
    def __init__(self, settings: Settings, store: Engine | None) -> None:
        """Without a store there is no library and no daily budget, and only the starter list rates outlets."""
        self.models = Models(settings)
        self._settings = settings
        self._store = store
        self._lane: Lane | None = None
        self.llm = llm_for(settings, self.models)
        self.method = method_for(settings)
        self.calibration = read_calibration(settings.panel_confidence)
        self.rule = read_rule(settings.rule)
        self.spending = Spending(store, settings.llm_calls_per_day, settings.llm_tokens_per_day) if store else None
        self._rate = partial(source_of, imported=Ratings(store).of_hosts) if store else source_of
        self.web = Web(settings, NotesDespiteOutages(store) if store else None)
        self._examiner = Examiner(self.models, settings.threads)
        library, as_the_paper = Library(store) if store else None, self.method.paper_rule
        self._investigator = Investigator(
            self.models, library, self.web, self._rate, self.rule, as_the_paper=as_the_paper
        )

    @property
    def provider(self) -> str | None:
        return self._lane.model.provider if self._lane else None

    async def warm_up(self) -> None:
        await asyncio.gather(self._screens(), asyncio.to_thread(is_english, "warm"))
        await self.screen(Subject(title="So that the first reader does not wait for what is loaded on first use"))

    async def subject_of(self, request: CheckRequest, owner: str = "") -> Subject:
        return await subject_of(request, self._settings, self.web, owner)

    async def fetched_again(self, subject: Subject) -> Subject:
        return await fetched(subject, self._settings, self.web)

    async def screen(self, subject: Subject) -> Check:
        result = await (await self._screens()).screen(subject)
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
            screen=result,
            source=await asyncio.to_thread(self._rate, subject.url) if subject.url else None,
            checked_at=datetime.now(UTC),
        )
        if subject.frames and self._examiner.is_quick:
            footage, _ = await self._examiner.examine(subject, thoroughly=False)
            check = outcome.with_footage(check, footage)
        return outcome.after_screen(subject, check)

    async def advance(self, subject: Subject, check: Check) -> AsyncIterator[Check]:
        """Runs the stage that `check.stage` names, yielding each new state."""
        subject = _with_speech(subject, check)
        if check.stage == "video":
            yield outcome.after_video(subject, await self._examine_video(subject, check))
        elif check.stage == "evidence":
            weighed = await self._weigh_evidence(subject, check)
            has_no_panel = weighed.stage and not self._metered(subject, weighed)
            yield self._by_method(self._without_panel(weighed) if has_no_panel else weighed)
        else:
            async for state in self._convene_panel(subject, check):
                yield self._by_method(state)

    async def run(self, request: CheckRequest) -> AsyncIterator[Check]:
        """Every state of a check, with no server and no job."""
        subject = await self.subject_of(request)
        yield (check := await self.screen(subject))
        while check.stage:
            async for state in self.advance(subject, check):
                yield (check := state)

    async def close(self) -> None:
        if self.llm:
            await self.llm.close()
        await self.web.close()
        await self.models.close()

    async def _screens(self) -> Lane:
        if self._lane is None:
            model = await self.models.load(SCREEN)
            self._lane = self._lane or Lane(model, self._settings)
        return self._lane

    def _by_method(self, check: Check) -> Check:
        return outcome.as_the_paper_accuses(check) if self.method.paper_rule else check

    def _metered(self, subject: Subject, check: Check) -> MeteredLlm | None:
        if self.llm is None or (subject.private and self._settings.llm_is_outside):
            return None
        return MeteredLlm(self.llm, self.method, check.usage, self.spending and self.spending.of(subject.owner))

    def _without_panel(self, check: Check) -> Check:
        cause = "the check is private and the LLM is an outside service" if self.llm else "FACTLIGHT_LLM is off"
        return outcome.finished(outcome.warned(check, Notice("panel_skipped", f"No panel sat: {cause}.")))

    async def _examine_video(self, subject: Subject, check: Check) -> Check:
        try:
            footage, warnings = await self._examiner.examine(subject, thoroughly=subject.depth != "screen")
        except UserError as error:
            return outcome.warned(check, Notice("footage_not_checked", f"{error} Only the words were examined."))
        return outcome.with_footage(replace(check, warnings=check.warnings + warnings), footage)

    async def _weigh_evidence(self, subject: Subject, check: Check) -> Check:
        claim, entities = await asyncio.to_thread(plain_claim, subject), list[str]()
        if llm := self._metered(subject, check):
            try:
                claim = await asyncio.wait_for(find_claim(subject, llm), _CLAIM_SECONDS)
                if self.method.llm_names_entities and llm.model.ready and claim.text:
                    entities = await asyncio.wait_for(name_entities(claim, llm), _CLAIM_SECONDS)
            except (LlmError, TimeoutError) as error:
                cause = error if isinstance(error, LlmError) else LlmError("The LLM was too slow to find the claim.")
                check = outcome.warned(check, Notice(cause.code, str(cause)))
            check = replace(check, usage=llm.usage if llm.usage.calls else None)
        found = await self._investigator.investigate(subject, claim, entities)
        check = replace(check, claim=claim, image=found.image, warnings=check.warnings + found.warnings)
        if not found.claims:
            return outcome.in_unknown_language(check)
        return await asyncio.to_thread(outcome.after_evidence, subject, check, found.claims)

    async def _convene_panel(self, subject: Subject, check: Check) -> AsyncIterator[Check]:
        if (llm := self._metered(subject, check)) is None:
            yield self._without_panel(check)
            return
        while True:
            room = llm.model.room
            sitting = Sitting(llm, self.method, subject, check, partial(self._investigator.search_further, subject))
            try:
                async for state in sitting.run():
                    yield state
                break
            except LlmError as error:
                # A prompt that was too long has taught the model's client a smaller size.
                if error.code != "llm_context" or llm.model.room >= room:
                    notice = Notice(error.code, f"{error} The evidence stage's verdict stands.")
                    yield outcome.finished(outcome.warned(replace(check, panel=None, usage=llm.usage), notice))
                    return
        judged = await asyncio.to_thread(outcome.after_panel, subject, sitting.check, sitting.verdict, self.calibration)
        yield outcome.finished(judged if self.method.final == "off" else await self._classify(subject, judged))

    async def _classify(self, subject: Subject, check: Check) -> Check:
        try:
            final = await in_background(classify, await self.models.load(FINAL), reading_of(check, subject.text))
        except UserError as error:
            return outcome.warned(check, Notice("final_unavailable", str(error)))
        settles = self.method.final == "settles"
        return await asyncio.to_thread(outcome.after_final, subject, check, final, self.calibration, settles=settles)


def _with_speech(subject: Subject, check: Check) -> Subject:
    """What was heard is a video's text. A video with no other words is about those in its frames."""
    if not (footage := check.footage):
        return subject
    text = subject.text or footage.transcript
    return replace(subject, text=text, title=subject.title or ("" if text else footage.screen_text.partition("\n")[0]))


def llm_for(settings: Settings, models: Models) -> Llm | None:
    if settings.llm == "off":
        return None
    if settings.llm == "local":
        return BuiltinLlm(settings, models)
    # Importing `openai` takes most of a second.
    from factlight_server.llm.endpoint import EndpointLlm

    return EndpointLlm(settings)
