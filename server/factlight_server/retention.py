"""Removing checks, on request or by age, and the uploads that no job needs."""

import asyncio
import logging
import time

from factlight_server.cache import CheckCache
from factlight_server.jobs import Jobs
from factlight_server.store.checks import Checks
from factlight_server.store.uploads import Uploads

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 600
_DAY = 24 * 3600


class Retention:
    def __init__(self, checks: Checks, uploads: Uploads, cache: CheckCache, jobs: Jobs, days: float | None) -> None:
        self._checks = checks
        self._uploads = uploads
        self._cache = cache
        self._jobs = jobs
        self._days = days

    async def delete(self, check_id: str) -> bool:
        subject = await asyncio.to_thread(self._checks.subject, check_id)
        if subject is None or (fingerprint := await asyncio.to_thread(self._checks.delete, check_id)) is None:
            return False
        await self._cache.forget(fingerprint)
        if subject.video and subject.video not in await asyncio.to_thread(self._checks.videos_in_use):
            self._uploads.remove(subject.video)
        await self._jobs.forget(check_id)
        return True

    async def keep_sweeping(self) -> None:
        while True:
            try:
                if self._days:
                    await asyncio.to_thread(self._checks.delete_finished, time.time() - self._days * _DAY)
                await asyncio.to_thread(lambda: self._uploads.sweep(self._checks.videos_in_use()))
                await self._jobs.forget_finished()
            except Exception:
                log.exception("The sweep failed and will be tried again")
            await asyncio.sleep(_SWEEP_SECONDS)
