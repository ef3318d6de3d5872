"""Removing checks, on request or by age, and the uploads that no job needs."""

import asyncio
import logging
import time
from pathlib import Path

from sqlalchemy import Engine

from factlight_server.service.cache import CheckCache
from factlight_server.service.jobs import Jobs
from factlight_server.store.checks import Checks, Deleted
from factlight_server.store.erasure import erase_deleted, keep_reserve
from factlight_server.store.scratch import sweep_scratch
from factlight_server.store.uploads import Uploads

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 600
_ERASE_SECONDS = 3
_DAY = 24 * 3600


class Retention:
    def __init__(self, store: Engine, home: Path, cache: CheckCache, jobs: Jobs, days: float | None) -> None:
        self._home = home
        self._store = store
        self._checks = Checks(store)
        self._uploads = Uploads(home)
        self._cache = cache
        self._jobs = jobs
        self._days = days
        self._owes_erasure = False

    async def delete(self, check_id: str, *, history: bool) -> bool:
        """False if there is no such check. Its text stays in the database's files until `erase`."""
        deleted = await asyncio.to_thread(self._checks.delete, check_id, history=history)
        await asyncio.to_thread(self._remove_uploads, deleted)
        for one in deleted:
            await self._cache.forget(one.fingerprint)
            await self._jobs.forget(one.id)
        return bool(deleted)

    async def erase(self) -> bool:
        """False if it has to wait, and will be tried again."""
        is_erased = await asyncio.to_thread(erase_deleted, self._store)
        self._owes_erasure |= not is_erased
        return is_erased

    async def keep_sweeping(self) -> None:
        while True:
            try:
                await self._sweep()
            except Exception:
                log.exception("The sweep failed and will be tried again")
            for _ in range(_SWEEP_SECONDS // _ERASE_SECONDS):
                await asyncio.sleep(_ERASE_SECONDS)
                if self._owes_erasure:
                    self._owes_erasure = False
                    await self.erase()

    def _remove_uploads(self, deleted: list[Deleted]) -> None:
        for unused in self._checks.unused({one.video for one in deleted}):
            self._uploads.remove(unused)

    async def _sweep(self) -> None:
        await asyncio.to_thread(keep_reserve, self._store)
        if self._days:
            expired = await asyncio.to_thread(self._checks.delete_finished, time.time() - self._days * _DAY)
            await asyncio.to_thread(self._remove_uploads, expired)
        await asyncio.to_thread(sweep_scratch, self._home)
        await self.erase()
        await asyncio.to_thread(lambda: self._uploads.sweep(self._checks.videos_in_use()))
        await self._jobs.forget_finished()
