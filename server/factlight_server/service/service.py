"""Checks as the server offers them: cached, merged, stored and continued by jobs."""

import asyncio
import hashlib
import logging
import shutil
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from functools import partial

import msgspec
from msgspec.structs import replace

from factlight import Check, CheckRequest, Health, Post, PostMatch, Recheck, __version__
from factlight_server.check.cascade import Cascade
from factlight_server.check.intake import is_link, revised
from factlight_server.errors import UserError, is_full_disk
from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import (
    FINAL,
    FOR_EVIDENCE,
    FOR_OTHER_LANGUAGES,
    PERSUASION,
    SCREEN,
    SPEECH,
    STANCE,
    VIDEO,
    VIDEO_ENCODER,
    ModelSpec,
    llm_spec,
)
from factlight_server.models.manifest import read_manifest
from factlight_server.models.shipped import digest_of
from factlight_server.models.wording.detector import SHIPPED as WORDING_WEIGHTS
from factlight_server.service import metrics
from factlight_server.service.cache import CheckCache, RateLimits, Shared
from factlight_server.service.choices import Choices
from factlight_server.service.deliveries import Deliveries
from factlight_server.service.grouping import Grouping
from factlight_server.service.jobs import Jobs
from factlight_server.service.librarian import Librarian
from factlight_server.service.retention import Retention
from factlight_server.service.second_looks import SecondLooks
from factlight_server.service.watching import Watches
from factlight_server.settings import Settings
from factlight_server.sources.outlets.ratings import RATINGS_VERSION
from factlight_server.stages.published.matcher import SHIPPED_ACROSS, shipped_matcher
from factlight_server.store.checks import Checks
from factlight_server.store.corrections import Corrections
from factlight_server.store.database import OUTAGE, look_up, open_store
from factlight_server.store.desk import Desk
from factlight_server.store.groups import Groups
from factlight_server.store.keys import Key, Keys, owner_id
from factlight_server.store.listing import Listing
from factlight_server.store.notes import Notes
from factlight_server.store.pairings import Pairings
from factlight_server.store.revision import revision
from factlight_server.store.shares import Shares
from factlight_server.store.uploads import Uploads
from factlight_server.store.webhooks import Webhooks
from factlight_server.store.workers import Workers

log = logging.getLogger(__name__)

_LEAST_FREE_BYTES = 2**20
# A link's fingerprint is half its request's and half its page's.
_HALF = 32
_POSTS_AT_ONCE = 3


class Service:
    def __init__(self, settings: Settings, *, screens: bool = True, works: bool = True) -> None:
        """A worker does not screen, and a server beside workers need not run jobs."""
        self.settings = settings
        self.stopping = asyncio.Event()
        self.store = open_store(settings)
        self.checks = Checks(self.store)
        self.listing = Listing(self.store)
        self.corrections = Corrections(self.store)
        self.keys = Keys(self.store)
        self.pairings = Pairings(self.store)
        self.uploads = Uploads(settings.home)
        self.watches = Watches(self.checks, self.stopping)
        self._screens, self._works = screens, works
        self._cascade = Cascade(settings, self.store)
        self._jobs = Jobs(settings, self._cascade, self.checks, Workers(self.store))
        self._shared = Shared(settings.redis_url)
        self._cache = CheckCache(self._shared, settings.cache_entries)
        self._limits = RateLimits(self._shared)
        self.retention = Retention(self.store, settings.home, self._cache, self._jobs, settings.retention_days)
        assert self._cascade.library
        self.librarian = Librarian(settings, self.store, self._cascade.library, self._cascade.models)
        self.choices = Choices(settings, self.store, self._cascade.web)
        self.desk, self.shares, self.webhooks = (
            Desk(self.store, settings.desk),
            Shares(self.store),
            Webhooks(self.store),
        )
        self.deliveries = Deliveries(settings, self.webhooks)
        self.grouping = Grouping(Groups(self.store), self.checks, self._cascade.models)
        self._starting: dict[str, asyncio.Task[Check]] = {}
        self._versions = b""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        models = self._cascade.models
        try:
            if self._screens:
                await self._cascade.warm_up()
            own = [
                read_manifest(own) if (own := models.own_folder(one)) else models.folder(one).name
                for one in (
                    SCREEN,
                    *FOR_EVIDENCE,
                    FINAL,
                    PERSUASION,
                    *FOR_OTHER_LANGUAGES,
                    VIDEO,
                    VIDEO_ENCODER,
                    SPEECH,
                )
            ]
            matchers = (shipped_matcher(), shipped_matcher(SHIPPED_ACROSS))
            shipped = (__version__, self._cascade.rule, RATINGS_VERSION, digest_of(WORDING_WEIGHTS), matchers)
            versions = (
                own,
                shipped,
                self._cascade.calibration,
                self._cascade.judge_rule,
                self.settings.that_shape_answers,
            )
            self._versions = hashlib.sha256(msgspec.json.encode(versions, enc_hook=str)).digest()
            await self._jobs.start(serves=self._screens, works=self._works)
            upkeep = [self._build_later_models(), self.retention.keep_sweeping(), self.librarian.keep_updating()]
            if self._works:
                second_looks = SecondLooks(self.store, self.librarian.search, self._look_again)
                upkeep += [
                    self.deliveries.keep_delivering(),
                    self.grouping.keep_grouping(),
                    second_looks.keep_looking(),
                ]
            chores = list(map(asyncio.create_task, upkeep))
            try:
                yield
            finally:
                for chore in chores:
                    chore.cancel()
                await self._jobs.stop()
        finally:
            await self._cascade.close()
            await self._shared.close()
            self.store.dispose()

    async def admit(self, key: Key | None) -> None:
        """Counts a check or an upload against the key's rate limit."""
        if key:
            await self._limits.spend(key)

    async def submit(self, request: CheckRequest, key: Key | None = None) -> Check:
        await self.admit(key)
        owner, page = owner_id(key), None
        fingerprint = await self._fingerprint(request, owner)
        if is_link(request):
            page = await self._cascade.subject_of(request, owner)
            fingerprint = await _of_page(fingerprint, page)
        start = partial(self._start, request, owner, page, fingerprint)
        if self.settings.cache_entries == 0 or request.refresh:
            return await start(reuse=False)
        # Another process may have deleted it.
        if (cached := await self._cache.get(fingerprint)) and await self.owner_of(cached.id) is not None:
            metrics.REUSED.inc()
            return cached
        check = await self._once(fingerprint, partial(start, reuse=True))
        if check.stage and not request.background:
            await self._jobs.hurry(check.id, check.stage)
        return check

    async def recheck(self, check_id: str, changes: Recheck, key: Key | None = None) -> Check | None:
        """A new check of a stored one's input. If nothing changes, it also answers the first request from now on."""
        await self.admit(key)
        subject = await asyncio.to_thread(self.checks.subject, check_id)
        fingerprint = await asyncio.to_thread(self.checks.fingerprint, check_id)
        earlier = await self.get(check_id)
        if subject is None or fingerprint is None or earlier is None:
            return None
        start = partial(self._start_again, earlier, subject, fingerprint, changes)
        return await self._once(await _digest(check_id, changes), start)

    async def match(self, posts: Sequence[Post], key: Key | None) -> list[PostMatch]:
        """All the posts count as one check against the key's limit."""

        async def match(post: Post) -> PostMatch:
            async with turns:
                return await self._cascade.match(post)

        await self.admit(key)
        turns = asyncio.Semaphore(_POSTS_AT_ONCE)
        return await asyncio.gather(*map(match, posts))

    async def get(self, check_id: str) -> Check | None:
        return await look_up(self.store, lambda: self.checks.get(check_id))

    async def owner_of(self, check_id: str) -> str | None:
        return await look_up(self.store, lambda: self.checks.owner(check_id))

    def can_store(self) -> bool:
        """Raises if the database does not answer."""
        try:
            Notes(self.store).put("write_test", str(time.time()))
        except OUTAGE as error:
            if not is_full_disk(error):
                raise
            return False
        return shutil.disk_usage(self.settings.home).free >= _LEAST_FREE_BYTES

    async def health(self, *, key_required: bool) -> Health:
        llm = self.settings.llm
        specs = [SCREEN, *self._later_models(), PERSUASION, *FOR_OTHER_LANGUAGES, VIDEO_ENCODER, SPEECH]
        specs += [llm_spec(self.settings.llm_model)] if llm == "local" and not self.settings.llm_file else []
        return Health(
            status="ok",
            version=__version__,
            offline=self.settings.offline,
            llm=llm if llm in ("local", "off") else "endpoint",
            key_required=key_required,
            needs_contact=await self._cascade.web.needs_contact(),
            provider=self._cascade.provider,
            models=await asyncio.to_thread(list, map(self._cascade.models.state, specs)),
        )

    def _later_models(self) -> list[ModelSpec]:
        needs_final = self.settings.llm != "off" and self.settings.final != "off"
        return [*FOR_EVIDENCE, *([FINAL] if needs_final else [])] if self._works else []

    async def _fingerprint(self, request: CheckRequest, owner: str) -> str:
        """Of the whole request and all that shapes its answer, so that no caller can plant a verdict on a URL."""
        asked = replace(request, refresh=False, background=False)
        return await _digest(asked, owner, await look_up(self.store, lambda: revision(self.store)), self._versions)

    async def _start(
        self, request: CheckRequest, owner: str, page: Subject | None, fingerprint: str, *, reuse: bool
    ) -> Check:
        if reuse and (check := await look_up(self.store, lambda: self.checks.reusable(fingerprint))):
            metrics.REUSED.inc()
            await self._cache.put(fingerprint, check)
            return check
        subject = page or await self._cascade.subject_of(request, owner)
        return await self._begin(subject, fingerprint, request.reference, reuse=reuse)

    async def _start_again(self, earlier: Check, subject: Subject, fingerprint: str, changes: Recheck) -> Check:
        changed = revised(subject, changes)
        if changed != revised(subject, Recheck()):
            fingerprint = await _digest(fingerprint, changes)
        else:
            changed = replace(changed, refresh=True)
            if changed.link and not (changed.private or self.settings.offline):
                changed = await self._cascade.fetched_again(changed)
                fingerprint = await _of_page(fingerprint, changed)
        if twin := await asyncio.to_thread(self.checks.just_started, fingerprint, earlier.id):
            return twin
        item = await asyncio.to_thread(self.checks.item, earlier.id)
        return await self._begin(changed, fingerprint, earlier.reference, reuse=False, item=item)

    async def _look_again(self, earlier: Check) -> Check | None:
        subject = await asyncio.to_thread(self.checks.subject, earlier.id)
        item = await asyncio.to_thread(self.checks.item, earlier.id)
        if subject is None or item is None:
            return None
        # Every process that watches comes to the same fingerprint, so the check is made once.
        fingerprint = await _digest(earlier.id, await asyncio.to_thread(revision, self.store))
        return await self._begin(
            replace(subject, background=True), fingerprint, earlier.reference, reuse=True, item=item
        )

    async def _once(self, name: str, start: Callable[[], Coroutine[None, None, Check]]) -> Check:
        """Callers who ask for the same at the same time share one start."""
        if name not in self._starting:
            self._starting[name] = task = asyncio.create_task(start())
            task.add_done_callback(lambda _: self._starting.pop(name))
        return await asyncio.shield(self._starting[name])

    async def _begin(
        self, subject: Subject, fingerprint: str, reference: str | None, *, reuse: bool, item: str | None = None
    ) -> Check:
        screened, limit = replace(await self._cascade.screen(subject), reference=reference), self.settings.queue_limit
        check = await asyncio.to_thread(
            self.checks.add, fingerprint, subject, screened, reuse=reuse, most_unfinished=limit, item=item
        )
        if check.id == screened.id and check.stage:
            await self._jobs.enqueue(check.id, check.stage)
        await self._cache.put(fingerprint, check)
        return check

    async def _build_later_models(self) -> None:
        async def one_by_one(specs: list[ModelSpec]) -> None:
            for spec in specs:
                try:
                    await self._cascade.models.built(spec)
                except UserError as error:
                    log.warning("%s", error)

        # The stance model is as large as all the others together.
        specs = self._later_models()
        await asyncio.gather(*(one_by_one([one for one in specs if (one == STANCE) == side]) for side in (True, False)))


async def _digest(*parts: object) -> str:
    return await asyncio.to_thread(lambda: hashlib.sha256(msgspec.json.encode(parts)).hexdigest())


async def _of_page(fingerprint: str, page: Subject) -> str:
    return fingerprint[:_HALF] + (await _digest(page.url, page.title, page.text))[:_HALF]
