"""Checks as the server offers them: cached, merged, stored and continued by jobs."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec.structs import replace

from factlight import Check, CheckRequest, Health, Recheck, __version__
from factlight_server import metrics
from factlight_server.cache import CheckCache, RateLimits, Shared
from factlight_server.checker import Checker
from factlight_server.errors import UserError
from factlight_server.intake import revised, subject_of
from factlight_server.jobs import Jobs
from factlight_server.outlets.ratings import RATINGS_VERSION
from factlight_server.retention import Retention
from factlight_server.runtime.catalog import (
    ENCODER,
    FINAL,
    NAMES,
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
from factlight_server.store.database import look_up, open_store
from factlight_server.store.keys import Key, Keys, owner_id
from factlight_server.store.revision import revision
from factlight_server.store.uploads import Uploads
from factlight_server.store.workers import Workers
from factlight_server.subject import Subject

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.1


class Service:
    def __init__(self, settings: Settings, *, screens: bool = True, works: bool = True) -> None:
        """A worker does not screen, and a server beside workers need not run jobs."""
        self.settings = settings
        self.stopping = asyncio.Event()
        self.store = open_store(settings)
        self.checks = Checks(self.store)
        self.corrections = Corrections(self.store)
        self.keys = Keys(self.store)
        self.uploads = Uploads(settings.home)
        self._screens, self._works = screens, works
        self._checker = Checker(settings, self.store)
        self._jobs = Jobs(settings, self._checker, self.checks, Workers(self.store))
        self._shared = Shared(settings.redis_url)
        self._cache = CheckCache(self._shared, settings.cache_entries)
        self._limits = RateLimits(self._shared)
        self.retention = Retention(self.checks, self.uploads, self._cache, self._jobs, settings.retention_days)
        self._starting: dict[str, asyncio.Task[Check]] = {}
        self._versions = b""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        models = self._checker.models
        try:
            if self._screens:
                await self._checker.warm_up()
            own = [
                read_manifest(own) if (own := models.own_folder(one)) else models.folder(one).name
                for one in (SCREEN, ENCODER, NAMES, STANCE, FINAL, VIDEO, VIDEO_ENCODER, SPEECH)
            ]
            shipped = (__version__, self._checker.rule, RATINGS_VERSION)
            versions = (own, shipped, self._checker.calibration, self.settings.that_shape_answers)
            self._versions = hashlib.sha256(msgspec.json.encode(versions, enc_hook=str)).digest()
            await self._jobs.start(serves=self._screens, works=self._works)
            chores = [
                asyncio.create_task(chore) for chore in (self._build_later_models(), self.retention.keep_sweeping())
            ]
            try:
                yield
            finally:
                for chore in chores:
                    chore.cancel()
                await self._jobs.stop()
        finally:
            await self._checker.close()
            await self._shared.close()
            self.store.dispose()

    async def admit(self, key: Key | None) -> None:
        """Counts a check or an upload against the key's rate limit."""
        if key:
            await self._limits.spend(key)

    async def submit(self, request: CheckRequest, key: Key | None = None) -> Check:
        await self.admit(key)
        owner = owner_id(key)
        fingerprint = await self._fingerprint(request, owner)
        if self.settings.cache_entries == 0 or request.refresh:
            return await self._start(request, owner, fingerprint, reuse=False)
        # Another process may have deleted it.
        if (cached := await self._cache.get(fingerprint)) and await self.owner_of(cached.id) is not None:
            metrics.REUSED.inc()
            return cached
        if fingerprint not in self._starting:
            task = asyncio.create_task(self._start(request, owner, fingerprint, reuse=True))
            self._starting[fingerprint] = task
            task.add_done_callback(lambda _: self._starting.pop(fingerprint))
        return await asyncio.shield(self._starting[fingerprint])

    async def recheck(self, check_id: str, changes: Recheck, key: Key | None = None) -> Check | None:
        """A new check of a stored one's input. If nothing changes, it also answers the first request from now on."""
        await self.admit(key)
        subject = await asyncio.to_thread(self.checks.subject, check_id)
        fingerprint = await asyncio.to_thread(self.checks.fingerprint, check_id)
        if subject is None or fingerprint is None:
            return None
        changed = revised(subject, changes)
        if changed != replace(subject, background=False):
            fingerprint = hashlib.sha256(msgspec.json.encode((fingerprint, changes))).hexdigest()
        return await self._begin(changed, fingerprint, reuse=False)

    async def get(self, check_id: str) -> Check | None:
        return await look_up(self.store, lambda: self.checks.get(check_id))

    async def owner_of(self, check_id: str) -> str | None:
        return await look_up(self.store, lambda: self.checks.owner(check_id))

    async def watch(self, check_id: str) -> AsyncIterator[Check | None]:
        """The check, again and again until it has finished or is gone. Polled, as any process may change it."""
        while not self.stopping.is_set():
            yield (check := await self.get(check_id))
            if check is None or check.status != "running":
                return
            await asyncio.sleep(_WATCH_SECONDS)

    def health(self, *, key_required: bool) -> Health:
        llm = self.settings.llm
        specs = [SCREEN, *self._later_models(), VIDEO_ENCODER, SPEECH]
        specs += [llm_spec(self.settings.llm_model)] if llm == "local" else []
        return Health(
            status="ok",
            version=__version__,
            offline=self.settings.offline,
            llm=llm if llm in ("local", "off") else "endpoint",
            key_required=key_required,
            provider=self._checker.provider,
            models=[self._checker.models.state(spec) for spec in specs],
        )

    def _later_models(self) -> list[ModelSpec]:
        needs_final = self.settings.llm != "off" and self.settings.final != "off"
        return [ENCODER, NAMES, STANCE, *([FINAL] if needs_final else [])] if self._works else []

    async def _fingerprint(self, request: CheckRequest, owner: str) -> str:
        """Of the whole request and all that shapes its answer, so that no caller can plant a verdict on a URL."""
        asked = (replace(request, refresh=False), owner, await look_up(self.store, lambda: revision(self.store)))
        return hashlib.sha256(msgspec.json.encode(asked) + self._versions).hexdigest()

    async def _start(self, request: CheckRequest, owner: str, fingerprint: str, *, reuse: bool) -> Check:
        if reuse and (check := await look_up(self.store, lambda: self.checks.reusable(fingerprint))):
            metrics.REUSED.inc()
            await self._cache.put(fingerprint, check)
            return check
        return await self._begin(
            replace(await subject_of(request, self.settings), owner=owner), fingerprint, reuse=reuse
        )

    async def _begin(self, subject: Subject, fingerprint: str, *, reuse: bool) -> Check:
        screened, limit = await self._checker.screen(subject), self.settings.queue_limit
        check = await asyncio.to_thread(
            self.checks.add, fingerprint, subject, screened, reuse=reuse, most_unfinished=limit
        )
        if check is screened and check.stage:
            await self._jobs.enqueue(check.id, check.stage, background=subject.background)
        await self._cache.put(fingerprint, check)
        return check

    async def _build_later_models(self) -> None:
        for spec in self._later_models():
            try:
                await self._checker.models.built(spec)
            except UserError as error:
                log.warning("%s", error)
