"""What may be lost without harm: finished checks by fingerprint, and the counts of rate limits."""

import logging
import time
from typing import Any

import msgspec
from aiocache import Cache, SimpleMemoryCache

from factlight import Check
from factlight_server.errors import InvalidInput, TooMany
from factlight_server.store.checks import reusable_until
from factlight_server.store.keys import Key

log = logging.getLogger(__name__)

# Short, so that an entry which outlived its check, as when Redis was down for the deletion, soon goes.
_MAX_SECONDS = 60
_REDIS_TIMEOUT = 0.25
_REDIS_REST_SECONDS = 2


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


class Shared:
    """Redis if there is one and it answers, else this process's memory."""

    def __init__(self, redis_url: str | None) -> None:
        try:
            self._redis = Cache.from_url(redis_url) if redis_url else None
        except ValueError as error:
            raise InvalidInput("FACTLIGHT_REDIS_URL must be like redis://:password@host:6379/0") from error
        self._failed_at = -float(_REDIS_REST_SECONDS)

    async def call(self, memory: Any, method: str, name: str, *arguments: Any, **options: Any) -> Any:
        if self._redis is not None and time.monotonic() - self._failed_at > _REDIS_REST_SECONDS:
            try:
                return await getattr(self._redis, method)(
                    f"factlight:{name}", *arguments, timeout=_REDIS_TIMEOUT, **options
                )
            except Exception as error:  # aiocache passes on whatever its client raises.
                self._failed_at = time.monotonic()
                log.warning("Redis does not answer (%s), so this process goes on alone", type(error).__name__)
        return await getattr(memory, method)(name, *arguments, **options)

    async def close(self) -> None:
        if self._redis is not None:
            await self._redis.close()


class CheckCache:
    def __init__(self, shared: Shared, entries: int) -> None:
        self._shared = shared
        self._memory = _BoundedMemory(entries)
        self._is_on = entries > 0

    async def get(self, fingerprint: str) -> Check | None:
        stored = await self._shared.call(self._memory, "get", fingerprint)
        return msgspec.json.decode(stored, type=Check) if stored else None

    async def put(self, fingerprint: str, check: Check) -> None:
        seconds = int(min(_MAX_SECONDS, reusable_until(check) - time.time()))
        if self._is_on and check.status == "done" and seconds > 0:
            await self._shared.call(self._memory, "set", fingerprint, msgspec.json.encode(check).decode(), ttl=seconds)
        elif self._is_on:
            await self.forget(fingerprint)

    async def forget(self, fingerprint: str) -> None:
        await self._memory.delete(fingerprint)
        await self._shared.call(self._memory, "delete", fingerprint)


class RateLimits:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._memory = SimpleMemoryCache(timeout=None)

    async def spend(self, key: Key) -> None:
        """Counts one check in this minute of the clock, or refuses it."""
        minute, second = divmod(int(time.time()), 60)
        name = f"rate:{key.id}:{minute}"
        if (count := await self._shared.call(self._memory, "increment", name)) == 1:
            await self._shared.call(self._memory, "expire", name, 120)
        if count > key.checks_per_minute:
            raise TooMany(f"This key may start {key.checks_per_minute} checks a minute.", "rate_limited", 60 - second)
