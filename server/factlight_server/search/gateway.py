"""Every call to an outside service: its rate limit, `Retry-After`, the cache, and failures in plain words."""

import asyncio
import hashlib
import re
import time
from collections import deque
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
import msgspec
from cachetools import TTLCache

T = TypeVar("T")

# When the search that this task belongs to must end, by the monotonic clock.
deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))

_CACHE_BYTES = 8_000_000
_CACHE_SECONDS = 900
_MAX_REPLY_BYTES = 8_000_000
_DEFAULT_PAUSE = 30.0
_MAX_PAUSE = 3600.0


class SourceError(Exception):
    """Completes the sentence "The source ...". Readers see it, so it holds nothing of the request or the reply."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


class Gateway:
    def __init__(self, http: httpx.AsyncClient, *, calls: int, per_seconds: float, in_series: bool = False) -> None:
        self._http = http
        self._calls, self._window = calls, per_seconds
        self._booked: deque[float] = deque(maxlen=calls)
        self._paused_until = 0.0
        self._turn = asyncio.Lock() if in_series else nullcontext()
        # In memory only: Brave's terms forbid storing its results.
        self._cache: TTLCache[str, bytes] = TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=len)

    @property
    def spare_calls(self) -> int:
        return self._calls - sum(booked > time.monotonic() - self._window for booked in self._booked)

    async def call(
        self,
        reply: type[T],
        url: str,
        query: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        body: object = None,
    ) -> T:
        """A reply type reports an error that came with status 200 by raising from `__post_init__`."""
        key = hashlib.sha256(msgspec.json.encode((url, query, body))).hexdigest()
        if (content := self._cache.get(key)) is None:
            method = "GET" if body is None else "POST"
            content = await self._send(method, url, params=query, headers=headers, json=body)
        try:
            decoded = msgspec.json.decode(content, type=reply)
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
            raise SourceError("sent a reply that could not be read") from error
        self._cache.setdefault(key, content)
        return decoded

    async def _send(self, method: str, url: str, **options: Any) -> bytes:
        for is_retry in (False, True):
            await self._wait_for_turn()
            status, headers, content = await self._exchange(method, url, options)
            if 200 <= status < 300:
                return content
            pause = _pause_asked_for(headers, content)
            if status == 429 or pause is not None:
                self._paused_until = time.monotonic() + min(_MAX_PAUSE, _DEFAULT_PAUSE if pause is None else pause)
            if is_retry or status not in (429, 502, 503, 504):
                break
        raise SourceError("is limiting requests" if status == 429 else f"answered with status {status}", status)

    async def _wait_for_turn(self) -> None:
        now = time.monotonic()
        free_at = self._booked[0] + self._window if len(self._booked) == self._calls else now
        start = max(now, free_at, self._paused_until)
        if start >= deadline.get():
            raise SourceError("is limiting requests", 429)
        self._booked.append(start)
        await asyncio.sleep(start - now)

    async def _exchange(self, method: str, url: str, options: dict[str, Any]) -> tuple[int, httpx.Headers, bytes]:
        content = bytearray()
        try:
            async with self._turn, self._http.stream(method, url, **options) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        raise SourceError("sent too large a reply")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise SourceError("could not be reached") from error
        return response.status_code, response.headers, bytes(content)


def _pause_asked_for(headers: httpx.Headers, content: bytes) -> float | None:
    """From the standard header, from Brave's own, or from the body of Tavily's keyless mode."""
    in_body = re.search(rb'"retry_after_seconds":\s*(\d{1,9})', content)
    asked = headers.get("Retry-After") or headers.get("X-RateLimit-Reset", "").partition(",")[0]
    if asked.strip().isdecimal():
        return float(asked)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    return float(in_body[1]) if in_body else None
