"""Every call to an outside service: its rate limit, `Retry-After`, the cache, and failures in plain words."""

import asyncio
import hashlib
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec
from cachetools import TTLCache

from factlight_server.sources.search.limits import Limit

T = TypeVar("T")

# When the search that this task belongs to must end, by the monotonic clock.
deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))
# Whether that search wants new answers in place of cached ones.
refresh: ContextVar[bool] = ContextVar("refresh", default=False)

_CACHE_BYTES = 8_000_000
_CACHE_SECONDS = 900
_MAX_REPLY_BYTES = 8_000_000
_DEFAULT_PAUSE = 30.0
_MAX_PAUSE = 3600.0


class SourceError(Exception):
    """Completes the sentence "The source ...". Readers see it, so it holds nothing of the request or the reply."""

    def __init__(self, cause: str, status: int | None = None, remedy: str | None = None) -> None:
        super().__init__(cause)
        self.status = status
        self.remedy = remedy


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes


class Gateway:
    def __init__(self, http: httpx.AsyncClient, limit: Limit, *, in_series: bool = False) -> None:
        self._http = http
        self._limit = limit
        self._turn = asyncio.Lock() if in_series else nullcontext()
        # In memory only: Brave's terms forbid storing its results.
        self._cache: TTLCache[str, bytes] = TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=len)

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
        method = "GET" if body is None else "POST"
        send = partial(self._exchange, method, url, {"params": query, "headers": headers, "json": body})
        return await self.call_through(send, msgspec.json.encode((url, query, body)), partial(_decoded, reply))

    async def call_through(
        self, send: Callable[[], Awaitable[Response]], request: bytes, read: Callable[[bytes], T]
    ) -> T:
        """For a service's own client. `request` tells one call from another, and only what `read` takes is cached."""
        key = hashlib.sha256(request).hexdigest()
        if not refresh.get() and (cached := self._cache.get(key)) is not None:
            return read(cached)
        decoded = read(content := await self._send(send))
        self._cache[key] = content
        return decoded

    async def _send(self, send: Callable[[], Awaitable[Response]]) -> bytes:
        for is_retry in (False, True):
            if (wait := await asyncio.to_thread(self._limit.book, deadline.get() - time.monotonic())) is None:
                raise SourceError("is limiting requests", 429)
            await asyncio.sleep(wait)
            status, headers, content = await send()
            if 200 <= status < 300:
                return content
            pause = _pause_asked_for(headers, content)
            if status == 429 or pause is not None:
                await asyncio.to_thread(self._limit.pause, min(_MAX_PAUSE, _DEFAULT_PAUSE if pause is None else pause))
            if is_retry or status not in (429, 502, 503, 504):
                break
        raise SourceError("is limiting requests" if status == 429 else f"answered with status {status}", status)

    async def _exchange(self, method: str, url: str, options: dict[str, Any]) -> Response:
        content = bytearray()
        try:
            async with self._turn, self._http.stream(method, url, **options) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        raise SourceError("sent too large a reply")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise SourceError("could not be reached") from error
        return Response(response.status_code, response.headers, bytes(content))


def _decoded(reply: type[T], content: bytes) -> T:
    try:
        return msgspec.json.decode(content, type=reply)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise SourceError("sent a reply that could not be read") from error


def _pause_asked_for(headers: Mapping[str, str], content: bytes) -> float | None:
    """From the standard header, from Brave's own, or from the body of Tavily's keyless mode."""
    in_body = re.search(rb'"retry_after_seconds":\s*(\d{1,9})', content)
    asked = headers.get("Retry-After") or headers.get("X-RateLimit-Reset", "").partition(",")[0]
    if asked.strip().isdecimal():
        return float(asked)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    return float(in_body[1]) if in_body else None
