"""Takes a check through the stages. `next_stage` is the whole route, and `Cascade.advance` takes one step of it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Engine

from factlight import Check, CheckRequest, Notice, Post, PostMatch
from factlight_server import notices
from factlight_server.check import outcome, whole_text
from factlight_server.check.intake import fetched, subject_of
from factlight_server.check.posts import match_post
from factlight_server.errors import UserError
from factlight_server.inputs.credentials import credentials_of, may_be_signed
from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import SCREEN
from factlight_server.models.llm.choice import llm_for
from factlight_server.models.loader import Models
from factlight_server.notices import Effect, has_effect
from factlight_server.settings import Settings
from factlight_server.sources.outlets.ratings import source_of
from factlight_server.sources.search.web import Web
from factlight_server.sources.signers import Signers
from factlight_server.stages.evidence.decide.judge_rule import read_judge_rule
from factlight_server.stages.evidence.decide.rule import read_rule
from factlight_server.stages.evidence.gather.retrieval import Retriever
from factlight_server.stages.evidence.stage import EvidenceStage
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.method import method_for
from factlight_server.stages.other_languages import OtherLanguages
from factlight_server.stages.panel.confidence import read_calibration
from factlight_server.stages.panel.result import PanelResult
from factlight_server.stages.panel.stage import PanelStage
from factlight_server.stages.persuasion.stage import mark_persuasion
from factlight_server.stages.published.ruling import ruled
from factlight_server.stages.published.stage import Published, PublishedStage, best_first
from factlight_server.stages.screen.stage import ScreenStage
from factlight_server.stages.sentences.stage import check_sentences
from factlight_server.stages.timeline.stage import MOST_SENTENCES, check_timeline
from factlight_server.stages.video.stage import VideoStage
from factlight_server.store.database import OUTAGE
from factlight_server.store.library import Library
from factlight_server.store.notes import NotesDespiteOutages
from factlight_server.store.ratings import Ratings
from factlight_server.store.spending import Spending
from factlight_server.text.language import MEASURED, is_english

OnProgress = Callable[[Check], Awaitable[object]]

_UNASKED_DOWNLOAD_MB = 1000
_SIGNERS_SECONDS = 5


def next_stage(finished: str, subject: Subject, check: Check) -> str | None:
    """At depth `auto` each stage hands on what it cannot settle. Any other depth runs every stage up to that one."""
    depth = subject.depth
    if subject.wall and not subject.claim:
        return None
    if finished == "screen" and (subject.has_footage or (subject.video and depth != "screen")):
        return None if check.footage and depth == "screen" else "video"
    if finished in ("screen", "video") and subject.persuasion:
        return "persuasion"
    if finished in ("screen", "video", "persuasion"):
        reason = check.screen.abstention if check.screen else None
        answered = check.verdict != "uncertain" or has_effect(reason, Effect.ENDS_CHECK)
        is_asked = subject.claim or subject.every_claim or subject.own_evidence_only or check.fact_checks
        return None if depth == "screen" or (depth == "auto" and answered and not is_asked) else "evidence"
    if finished == "evidence" and check.claim and check.evidence and check.claim.language in MEASURED:
        # With no evidence the panel could only say `uncertain` again.
        is_open = check.evidence.items and not (check.evidence.decisive or check.sentences or subject.own_evidence_only)
        if depth == "panel" or (depth == "auto" and is_open):
            return "panel"
    return "timeline" if finished != "timeline" and subject.is_recording else None


async def _ignore(_state: Check) -> None:
    return None


class Cascade:
    def __init__(self, settings: Settings, store: Engine | None) -> None:
        """Without a store there is no library and no daily budget, and only the starter list rates outlets."""
        self.models = Models(settings)
        self._settings = settings
        self._screen: ScreenStage | None = None
        self.llm = llm_for(settings, self.models)
        self.method = method_for(settings)
        self.calibration = read_calibration(settings.panel_confidence)
        self.rule = read_rule(settings.rule)
        # A model in a file of its own goes by the default one's name.
        self.judge_rule = read_judge_rule(settings.judge_rule) if settings.judge_rule or not settings.llm_file else None
        self.spending = Spending(store, settings.llm_calls_per_day, settings.llm_tokens_per_day) if store else None
        self._rate = partial(source_of, imported=Ratings(store).of_hosts) if store else source_of
        self.web = Web(settings, NotesDespiteOutages(store) if store else None)
        self.signers = Signers(settings)
        self._video = VideoStage(self.models, settings.threads)
        self.library = Library(store) if store else None
        others = OtherLanguages(self.models, self.library)
        self._published = PublishedStage(self.models, self.library, others) if self.library else None
        retriever = Retriever(self.models, self.library, self.web, self._rate, others)
        self._evidence = EvidenceStage(self.models, retriever, self._rate, self.rule, self.method)
        self._panel = PanelStage(self.models, self._evidence, self.judge_rule)

    @property
    def provider(self) -> str | None:
        return self._screen.model.provider if self._screen else None

    async def warm_up(self) -> None:
        await asyncio.gather(self._screen_stage(), asyncio.to_thread(is_english, "warm"))
        await self.screen(Subject(title="So that the first reader does not wait for what is loaded on first use"))

    async def subject_of(self, request: CheckRequest, owner: str = "") -> Subject:
        return await subject_of(request, self._settings, self.web, owner)

    async def fetched_again(self, subject: Subject) -> Subject:
        return await fetched(subject, self._settings, self.web)

    async def run(self, request: CheckRequest, on_progress: OnProgress = _ignore) -> Check:
        """A whole check, with no server and no job."""
        subject = await self.subject_of(request)
        check = replace(await self.screen(subject), reference=request.reference)
        while check.stage:
            await on_progress(check)
            check = await self.advance(subject, check, on_progress)
        return check

    async def screen(self, subject: Subject) -> Check:
        """Starts a check, with what can be done while the caller waits."""
        screen = await (await self._screen_stage()).run(subject)
        source = await asyncio.to_thread(self._rate, subject.url) if subject.url else None
        check = outcome.after_screen(subject, screen, source)
        if subject.frames and self._video.is_quick:
            check = outcome.after_video(check, await self._video.run(subject, thoroughly=False))
        check = await self._looked_up(subject, check, lambda stage: stage.by_words(subject))
        if not subject.video:
            check = await self._looked_up(subject, check, lambda stage: stage.by_pictures(subject))
            check = await self._with_credentials(subject, check) if subject.image else check
        check = ruled(check)
        return outcome.moved_on(check, next_stage("screen", subject, check))

    async def advance(self, subject: Subject, check: Check, on_progress: OnProgress = _ignore) -> Check:
        """Runs the stage that `check.stage` names."""
        assert check.stage
        stage, sent, llm = check.stage, subject, self._metered(subject, check)
        subject = _with_speech(sent, check)
        no_panel = self._why_no_panel(subject, llm)
        if stage == "video":
            check = await self._run_video(subject, check)
        elif stage == "persuasion":
            found = await mark_persuasion(self.models, subject)
            check = outcome.warned(check, found) if isinstance(found, Notice) else replace(check, persuasion=found)
        elif stage == "evidence":
            check = await self._run_evidence(subject, check, llm, on_progress)
        elif stage == "timeline":
            check = await self._run_timeline(sent, subject, check, on_progress)
        elif llm and not no_panel:
            check = await self._run_panel(subject, check, llm, on_progress)
        if stage != "persuasion":
            check = await asyncio.to_thread(self._concluded, subject, check)
        following = next_stage(stage, subject, check)
        if following == "panel" and subject.depth == "auto" and llm and not self._panel.may_change(check, llm):
            following = next_stage("panel", subject, check)
        if "panel" in (stage, following) and no_panel:
            check, following = outcome.warned(check, no_panel), next_stage("panel", subject, check)
        check = outcome.moved_on(_with_usage(check, llm), following)
        return outcome.as_the_paper_accuses(check) if self.method.paper_rule else check

    async def match(self, post: Post) -> PostMatch:
        assert self._published
        return await match_post(post, self._published, self._rate)

    async def close(self) -> None:
        if self.llm:
            await self.llm.close()
        await self.web.close()
        await self.models.close()

    def _concluded(self, subject: Subject, check: Check) -> Check:
        return outcome.answered(whole_text.with_coverage(whole_text.over_all_claims(subject, ruled(check))))

    async def _screen_stage(self) -> ScreenStage:
        if self._screen is None:
            model = await self.models.load(SCREEN)
            self._screen = self._screen or ScreenStage(model, self._settings)
        return self._screen

    def _metered(self, subject: Subject, check: Check) -> MeteredLlm | None:
        if self.llm is None or (subject.private and self._settings.llm_is_outside):
            return None
        return MeteredLlm(self.llm, self.method, check.usage, self.spending and self.spending.of(subject.owner))

    def _why_no_panel(self, subject: Subject, llm: MeteredLlm | None) -> Notice | None:
        if llm is None:
            cause = "the check is private and the AI is an outside service" if self.llm else "no AI is turned on"
            return notices.PANEL_SKIPPED(cause=cause)
        if subject.depth != "panel" and (megabytes := llm.model.download_mb) > _UNASKED_DOWNLOAD_MB:
            return notices.PANEL_OFFERED(gigabytes=megabytes / 1000)
        return None

    async def _run_video(self, subject: Subject, check: Check) -> Check:
        try:
            if subject.has_footage:
                check = outcome.after_video(check, await self._video.run(subject, thoroughly=subject.depth != "screen"))
            else:
                heard, warnings = await self._video.opening_words(subject)
                check = outcome.warned(replace(check, transcript=heard), *warnings)
            check = await self._with_credentials(subject, check) if subject.video else check
        except UserError as error:
            check = outcome.warned(check, notices.FOOTAGE_NOT_CHECKED(cause=error))
        if subject.video:
            check = await self._looked_up(subject, check, lambda stage: stage.by_pictures(subject))
        # What was heard may be the only words.
        return await self._looked_up(subject, check, lambda stage: stage.by_words(_with_speech(subject, check)))

    async def _run_evidence(
        self, subject: Subject, check: Check, llm: MeteredLlm | None, on_progress: OnProgress
    ) -> Check:
        inquiry = await self._evidence.begin(subject)
        picked = await self._evidence.state(inquiry)
        check = await self._looked_up(subject, check, lambda stage: stage.across_languages(subject))
        if self._published:
            check = replace(check, fact_checks=await self._published.read(subject, picked.main, check.fact_checks))
        result = await self._evidence.run(inquiry, picked, check.fact_checks, llm)
        check = await asyncio.to_thread(outcome.after_evidence, subject, check, result)
        if subject.every_claim and not (subject.claim or subject.is_recording):
            async for sentences in check_sentences(subject, picked.statements, picked.main.language, inquiry, []):
                check = whole_text.with_sentences(subject, check, sentences)
                await on_progress(check)
            check = outcome.warned(check, *inquiry.warnings)
        return whole_text.if_nothing_to_check(check, picked.statements)

    async def _run_timeline(self, sent: Subject, subject: Subject, check: Check, on_progress: OnProgress) -> Check:
        inquiry, warnings = await self._evidence.begin(subject), list[Notice]()
        # That was of the opening, which the evidence stage read.
        check = replace(check, warnings=[one for one in check.warnings if not notices.TEXT_CUT.is_of(one)])
        async for sentences in check_timeline(await self._video.recording(sent, warnings), inquiry, self.models):
            check = whole_text.with_sentences(subject, check, sentences)
            await on_progress(check)
        if len(check.sentences) >= MOST_SENTENCES:
            warnings.append(notices.TEXT_CUT(sentences=len(check.sentences)))
        return outcome.warned(check, *warnings, *inquiry.warnings)

    async def _with_credentials(self, subject: Subject, check: Check) -> Check:
        if not await asyncio.to_thread(may_be_signed, subject):
            return check
        if not subject.private:
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.to_thread(self.signers.update), _SIGNERS_SECONDS)
        found = await asyncio.to_thread(lambda: credentials_of(subject, self.signers.trusted()))
        return replace(check, credentials=found)

    async def _looked_up(
        self, subject: Subject, check: Check, look: Callable[[PublishedStage], Awaitable[Published]]
    ) -> Check:
        try:
            found = await look(self._published) if self._published and not subject.own_evidence_only else Published()
        except UserError as error:
            return outcome.warned(check, notices.LIBRARY_NOT_SEARCHED(cause=error))
        except OUTAGE:
            return outcome.warned(check, notices.LIBRARY_NOT_SEARCHED(cause="The database is not answering."))
        fact_checks = best_first([*check.fact_checks, *found.fact_checks])
        return replace(check, fact_checks=fact_checks, copies=[*check.copies, *found.copies])

    async def _run_panel(self, subject: Subject, check: Check, llm: MeteredLlm, on_progress: OnProgress) -> Check:
        async def show(so_far: PanelResult) -> None:
            await on_progress(_with_usage(outcome.during_panel(check, so_far), llm))

        result, settles = await self._panel.run(subject, check, llm, show), self.method.final == "settles"
        return await asyncio.to_thread(
            outcome.after_panel, subject, check, result, self.calibration, final_settles=settles
        )


def _with_usage(check: Check, llm: MeteredLlm | None) -> Check:
    return replace(check, usage=llm.usage) if llm and llm.usage.calls else check


def _with_speech(subject: Subject, check: Check) -> Subject:
    """What was heard is a video's text. A video with no other words is about those in its frames."""
    if not (footage := check.footage):
        return replace(subject, text=subject.text or check.transcript)
    text = subject.text or footage.transcript
    return replace(subject, text=text, title=subject.title or ("" if text else footage.screen_text.partition("\n")[0]))
