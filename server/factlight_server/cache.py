"""Finished checks in memory, by fingerprint."""

import time
from typing import Any

import msgspec
from aiocache import SimpleMemoryCache

from factlight import Check
from factlight_server.store.checks import reusable_until

# Short, since another process on the same data folder may delete a check; the store answers after that.
_MAX_SECONDS = 60


class _BoundedMemory(SimpleMemoryCache):
    """aiocache's memory backend has no size limit. This drops the oldest entry."""

    def __init__(self, entries: int) -> None:
        super().__init__(timeout=None)
        self._entries = entries

    async def _set(self, *arguments: Any, **options: Any) -> Any:
        stored = await super()._set(*arguments, **options)
        if len(self._cache) > self._entries:
            await self._delete(next(iter(self._cache)))
        return stored


class CheckCache:
    def __init__(self, entries: int) -> None:
        self._backend = _BoundedMemory(entries)

    async def get(self, fingerprint: str) -> Check | None:
        stored = await self._backend.get(fingerprint)
        return msgspec.json.decode(stored, type=Check) if stored else None

    async def put(self, fingerprint: str, check: Check) -> None:
        seconds = min(_MAX_SECONDS, reusable_until(check) - time.time())
        if check.status == "done" and seconds > 0:
            await self._backend.set(fingerprint, msgspec.json.encode(check), ttl=seconds)
        else:
            await self.forget(fingerprint)

    async def forget(self, fingerprint: str) -> None:
        await self._backend.delete(fingerprint)
