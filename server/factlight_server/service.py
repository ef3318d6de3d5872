"""Checks as the server offers them: cached, merged, stored and continued by jobs."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec.structs import replace

from factlight import Check, CheckRequest, Health, Recheck, __version__
from factlight_server.cache import CheckCache
from factlight_server.checker import Checker
from factlight_server.errors import UserError
from factlight_server.evidence.rule import shipped_rule
from factlight_server.intake import revised, subject_of
from factlight_server.jobs import Jobs
from factlight_server.language import is_english
from factlight_server.outlets.ratings import RATINGS_VERSION
from factlight_server.runtime.catalog import (
    ENCODER,
    FINAL,
    SCREEN,
    SPEECH,
    STANCE,
    VIDEO,
    VIDEO_ENCODER,
    ModelSpec,
    llm_spec,
)
from factlight_server.runtime.manifest import read_manifest
from factlight_server.settings import Settings
from factlight_server.store.checks import Checks
from factlight_server.store.corrections import Corrections
from factlight_server.store.database import open_database
from factlight_server.store.revision import revision
from factlight_server.store.uploads import Uploads
from factlight_server.store.workers import Workers
from factlight_server.subject import Subject

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.1
_SWEEP_SECONDS = 3600


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.stopping = asyncio.Event()
        self._engine = open_database(settings.home)
        self.checks = Checks(self._engine)
        self.corrections = Corrections(self._engine)
        self.uploads = Uploads(settings.home)
        self._checker = Checker(settings, self._engine)
        # The built-in model keeps one prompt cache, which panels taking turns would keep discarding.
        panels = 1 if settings.llm == "local" else 4
        self._jobs = Jobs(settings.home, self._checker, self.checks, Workers(self._engine), panels)
        self._cache = CheckCache(settings.cache_entries)
        self._starting: dict[str, asyncio.Task[Check]] = {}
        self._versions = b""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        models = self._checker.models
        screen, _ = await asyncio.gather(models.load(SCREEN), asyncio.to_thread(is_english, "warm"))
        versions = (
            __version__,
            screen.manifest,
            [read_manifest(own) if (own := models.own_folder(spec)) else spec for spec in (STANCE, FINAL, VIDEO)],
            self._checker.calibration,
            ENCODER,
            shipped_rule(),
            RATINGS_VERSION,
            self.settings,
        )
        self._versions = msgspec.json.encode(versions, enc_hook=str)
        await self._jobs.start()
        chores = [asyncio.create_task(chore) for chore in (self._build_later_models(), self._sweep_uploads())]
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            await self._jobs.stop()
            await self._checker.close()
            self._engine.dispose()

    async def submit(self, request: CheckRequest) -> Check:
        fingerprint = self._fingerprint(request)
        reuse = self.settings.cache_entries > 0 and not request.refresh
        if reuse and (cached := await self._cache.get(fingerprint)):
            return cached
        if not reuse:
            return await self._start(request, fingerprint, reuse=False)
        if fingerprint not in self._starting:
            task = self._starting[fingerprint] = asyncio.create_task(self._start(request, fingerprint, reuse=True))
            task.add_done_callback(lambda _: self._starting.pop(fingerprint))
        return await asyncio.shield(self._starting[fingerprint])

    async def recheck(self, check_id: str, changes: Recheck) -> Check | None:
        """A new check of a stored one's input. If nothing changes, it also answers the first request from now on."""
        subject = await asyncio.to_thread(self.checks.subject, check_id)
        fingerprint = await asyncio.to_thread(self.checks.fingerprint, check_id)
        if subject is None or fingerprint is None:
            return None
        changed = revised(subject, changes)
        if changed != replace(subject, background=False):
            fingerprint = hashlib.sha256(msgspec.json.encode((fingerprint, changes))).hexdigest()
        return await self._begin(changed, fingerprint)

    async def get(self, check_id: str) -> Check | None:
        return await asyncio.to_thread(self.checks.get, check_id)

    async def watch(self, check_id: str) -> AsyncIterator[Check | None]:
        """The check, again and again until it has finished or is gone. Polled, as any process may change it."""
        while not self.stopping.is_set():
            yield (check := await self.get(check_id))
            if check is None or check.status != "running":
                return
            await asyncio.sleep(_WATCH_SECONDS)

    async def delete(self, check_id: str) -> bool:
        subject = await asyncio.to_thread(self.checks.subject, check_id)
        fingerprint = await asyncio.to_thread(self.checks.delete, check_id)
        if subject and subject.video and subject.video not in await asyncio.to_thread(self._videos_in_use):
            self.uploads.remove(subject.video)
        if fingerprint:
            await self._cache.forget(fingerprint)
            await self._jobs.forget(check_id)
        return fingerprint is not None

    def health(self) -> Health:
        llm = self.settings.llm
        specs = [SCREEN, *self._later_models(), VIDEO_ENCODER, SPEECH]
        specs += [llm_spec(self.settings.llm_model)] if llm == "local" else []
        return Health(
            status="ok",
            version=__version__,
            offline=self.settings.offline,
            llm=llm if llm in ("local", "off") else "endpoint",
            key_required=self.settings.api_key is not None,
            models=[self._checker.models.state(spec) for spec in specs],
        )

    def _later_models(self) -> list[ModelSpec]:
        needs_final = self.settings.llm != "off" and self.settings.final != "off"
        return [ENCODER, STANCE, *([FINAL] if needs_final else [])]

    def _fingerprint(self, request: CheckRequest) -> str:
        """Of the whole request and all that shapes its answer, so that no caller can plant a verdict on a URL."""
        asked = msgspec.json.encode(replace(request, refresh=False))
        return hashlib.sha256(asked + self._versions + b"%d" % revision(self._engine)).hexdigest()

    async def _start(self, request: CheckRequest, fingerprint: str, *, reuse: bool) -> Check:
        if reuse and (check := await asyncio.to_thread(self.checks.reusable, fingerprint)):
            await self._cache.put(fingerprint, check)
            return check
        return await self._begin(await subject_of(request, self.settings), fingerprint)

    async def _begin(self, subject: Subject, fingerprint: str) -> Check:
        check = await self._checker.screen(subject)
        await asyncio.to_thread(self.checks.add, fingerprint, subject, check)
        if check.stage:
            await self._jobs.enqueue(check.id, check.stage, background=subject.background)
        await self._cache.put(fingerprint, check)
        return check

    def _videos_in_use(self) -> set[str]:
        subjects = (self.checks.subject(check_id) for check_id, stage in self.checks.unfinished() if stage == "video")
        return {subject.video for subject in subjects if subject}

    async def _sweep_uploads(self) -> None:
        while True:
            await asyncio.to_thread(lambda: self.uploads.sweep(self._videos_in_use()))
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _build_later_models(self) -> None:
        for spec in self._later_models():
            try:
                await self._checker.models.built(spec)
            except UserError as error:
                log.warning("%s", error)
