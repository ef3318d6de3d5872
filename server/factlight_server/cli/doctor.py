"""`factlight doctor`: tries each configured part, and says how to mend what fails."""

import argparse
import asyncio
from collections.abc import AsyncIterator
from typing import NamedTuple

import msgspec
from PIL import Image, ImageDraw
from sqlalchemy import Engine

from factlight_server.check.cascade import Cascade
from factlight_server.cli.judge_trial import TRIALS, try_the_judge
from factlight_server.cli.render import line
from factlight_server.errors import UserError
from factlight_server.inputs.pictures import as_data_url, as_jpeg
from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import (
    FINAL,
    FOR_EVIDENCE,
    SCREEN,
    VIDEO,
    VIDEO_ENCODER,
    ModelSpec,
    llm_spec,
)
from factlight_server.models.llm.choice import llm_for
from factlight_server.models.llm.interface import LlmError
from factlight_server.models.loader import Models
from factlight_server.models.ocr import read_picture_text
from factlight_server.settings import Settings, read_settings
from factlight_server.sources.search.contact import HOW_TO_GIVE_ONE
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.registry import TITLES
from factlight_server.sources.search.source import Findings
from factlight_server.sources.search.vision import Sighting
from factlight_server.sources.search.web import Web
from factlight_server.stages.metered_llm import MeteredLlm
from factlight_server.stages.method import Method
from factlight_server.stages.video.stage import VideoStage
from factlight_server.store.database import open_store
from factlight_server.store.library import Library
from factlight_server.store.notes import NotesDespiteOutages
from factlight_server.store.ratings import Ratings
from factlight_server.store.spending import Spending

_CLAIM = "The Eiffel Tower is in Paris."
_SLIPS = 1


class Result(NamedTuple):
    state: str
    part: str
    detail: str


class _Reply(msgspec.Struct):
    city: str


def run(_options: argparse.Namespace) -> int:
    return asyncio.run(_report(read_settings()))


async def _report(settings: Settings) -> int:
    failed = False
    async for state, part, detail in _results(settings):
        print(f"{state:<5}{line(f'{part}: {detail}', 5).lstrip()}", flush=True)
        failed |= state == "FAIL"
    return int(failed)


async def _results(settings: Settings) -> AsyncIterator[Result]:
    try:
        yield _store(settings, store := open_store(settings))
    except UserError as error:
        store = None
        yield Result("FAIL", "Database", str(error))
    try:
        cascade = Cascade(settings, None)
    except UserError as error:
        yield Result("FAIL", "Settings", str(error))
        return
    models = cascade.models
    for spec in (SCREEN, *FOR_EVIDENCE, FINAL):
        yield await _model(models, spec)
    yield await _video(settings, models)
    yield (answers := await _llm(settings, models))
    if answers.state == "ok" and settings.llm != "local":
        yield await _judge(cascade)
    await cascade.close()
    picture = Image.new("RGB", (640, 120), "white")
    ImageDraw.Draw(picture).text((20, 35), _CLAIM, "black", font_size=40)
    if "Paris" in read_picture_text(picture):
        yield Result("ok", "Text in images", "read a test picture.")
    else:
        yield Result("FAIL", "Text in images", "misread a test picture. Install the `server` extra again.")
    async for result in _sources(settings, store, as_jpeg(picture)):
        yield result


def _store(settings: Settings, store: Engine) -> Result:
    documents, lists = sum(file.documents for file in Library(store).files()), len(Ratings(store).lists())
    calls, tokens = Spending(store, settings.llm_calls_per_day, settings.llm_tokens_per_day).today()
    holds = f"Library documents: {documents}. Rating lists: {lists}. LLM calls today: {calls}, of {tokens} tokens."
    return Result("ok", "Database", f"in {settings.home}. {holds}")


def _unbuilt(models: Models, spec: ModelSpec, part: str) -> Result | None:
    state = models.state(spec)
    if state.detail:
        return Result("FAIL" if state.state == "failed" else "note", part, state.detail)
    if state.state == "ready":
        return None
    advice = f"`factlight build {spec.name}` does it now, and downloads about {spec.download_mb} MB"
    return Result("note", part, f"is not built yet. {advice}.")


async def _model(models: Models, spec: ModelSpec) -> Result:
    part = f"The {spec.name} model"
    if not models.own_folder(spec) and (unbuilt := _unbuilt(models, spec, part)):
        return unbuilt
    try:
        (await models.load(spec)).run(_CLAIM)
    except UserError as error:
        return Result("FAIL", part, str(error))
    return Result("ok", part, "runs.")


async def _video(settings: Settings, models: Models) -> Result:
    part = "The video model"
    if not models.own_folder(VIDEO) and (unbuilt := _unbuilt(models, VIDEO_ENCODER, part)):
        return unbuilt
    frame = as_data_url(Image.new("RGB", (64, 64)))
    try:
        await VideoStage(models, settings.threads).run(Subject(title=_CLAIM, frames=[frame]), thoroughly=False)
    except UserError as error:
        return Result("FAIL", part, str(error))
    return Result("ok", part, "runs.")


async def _llm(settings: Settings, models: Models) -> Result:
    if (llm := llm_for(settings, models)) is None:
        return Result("note", "LLM", "off, so there is no panel. See FACTLIGHT_LLM.")
    if (
        settings.llm == "local"
        and not settings.llm_file
        and (unbuilt := _unbuilt(models, llm_spec(settings.llm_model), "LLM"))
    ):
        return unbuilt
    try:
        await MeteredLlm(llm, Method()).ask("trial", "Reply in JSON.", f"{_CLAIM} Which city is it in?", _Reply)
    except LlmError as error:
        return Result("FAIL", "LLM", str(error))
    finally:
        await llm.close()
    return Result("ok", "LLM", f"{llm.name} answers.")


async def _judge(cascade: Cascade) -> Result:
    part = "The LLM as a judge"
    if any(cascade.models.state(spec).state != "ready" for spec in (SCREEN, *FOR_EVIDENCE)):
        return Result("note", part, "is tried once the screen and the evidence models are built.")
    try:
        right, wrong, unquoted, seconds = await try_the_judge(cascade)
    except (LlmError, UserError) as error:
        return Result("FAIL", part, str(error))
    found = f"{right} of {len(TRIALS)} invented claims right and {wrong} wrong, in {seconds:.1f} s each."
    if wrong > _SLIPS:
        return Result("note", part, f"{found} It can change verdicts, so choose a stronger model.")
    if len(TRIALS) - right + unquoted > 2 * _SLIPS:
        return Result("note", part, f"{found} It would settle little: {unquoted} right answers had no exact quotation.")
    return Result("ok", part, found)


async def _sources(settings: Settings, store: Engine | None, jpeg: bytes) -> AsyncIterator[Result]:
    web = Web(settings, NotesDespiteOutages(store) if store else None)
    if not await web.source_names():
        where = "FACTLIGHT_OFFLINE and FACTLIGHT_SOURCES" if settings.fixes_searches else "the server's page /setup"
        yield Result("note", "Outside sources", f"none is asked. See {where}.")
    search, query = await web.begin(), Query(_CLAIM, ["Eiffel Tower"], entities=["Eiffel Tower"])
    trials = {source.name: source.search(query, Findings()) for source in search.sources.of_claims}
    if vision := search.sources.of_images:
        trials[vision.name] = vision.examine(jpeg, Sighting())
    await asyncio.gather(*(search.ask(name, trial) for name, trial in trials.items()))
    await web.close()
    for name in trials:
        if error := search.failures.get(name):
            yield Result("FAIL", TITLES[name], f"{error}. {search.remedy(name, error)}")
        else:
            yield Result("ok", TITLES[name], "answers.")
    if await web.needs_contact():
        yield Result("note", "Wikimedia", f"refuses or slows callers who give no contact. {HOW_TO_GIVE_ONE}")
