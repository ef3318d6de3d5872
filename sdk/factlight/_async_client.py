"""The asyncio client."""

import asyncio
from collections.abc import AsyncIterator
from os import PathLike
from typing import Self, Unpack

import httpx
import msgspec

from factlight import _protocol as protocol
from factlight._errors import ApiError
from factlight._request import Feedback, Label
from factlight._result import Check, Health, Upload


class AsyncClient:
    """`Client` for asyncio: the same arguments and methods, awaited."""

    def __init__(
        self,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = protocol.DEFAULT_TIMEOUT,
        retries: int = 2,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._http = httpx.AsyncClient(**protocol.http_options(base_url, api_key, timeout), transport=transport)
        self._retries = retries

    async def check(self, **fields: Unpack[protocol.CheckFields]) -> Check:
        if file := protocol.file_to_upload(fields):
            fields["video"] = await self.upload(file)
        return protocol.decode(await self._send("POST", "/v1/checks", protocol.request_body(fields)), Check)

    async def upload(self, file: str | PathLike[str]) -> str:
        return protocol.decode(await self._send("POST", "/v1/videos", protocol.AsyncFileBody(file)), Upload).id

    async def get(self, check: Check | str) -> Check:
        return protocol.decode(await self._send("GET", protocol.check_path(check)), Check)

    async def delete(self, check: Check | str) -> None:
        await self._send("DELETE", protocol.check_path(check))

    async def feedback(self, check: Check | str, label: Label, note: str = "") -> None:
        body = msgspec.json.encode(Feedback(label=label, note=note))
        await self._send("POST", f"{protocol.check_path(check)}/feedback", body)

    async def health(self) -> Health:
        return protocol.decode(await self._send("GET", "/v1/health"), Health)

    async def wait(self, check: Check | str, *, timeout: float | None = protocol.DEFAULT_WAIT) -> Check:
        if isinstance(check, str) or check.status == "running":
            check = [change async for change in self.stream(check, timeout=timeout)][-1]
        return protocol.succeeded(check)

    async def stream(
        self, check: Check | str, *, timeout: float | None = protocol.DEFAULT_WAIT
    ) -> AsyncIterator[Check]:
        events, retries = protocol.Events(timeout), protocol.Retries(self._retries, self._http.base_url)
        while True:
            try:
                async with self._http.stream("GET", f"{protocol.check_path(check)}/events") as response:
                    if not response.is_success:
                        await response.aread()
                        protocol.raise_for_status(response)
                    async for chunk in response.aiter_bytes():
                        for change in events.feed(chunk):
                            retries.used = 0
                            yield change
                        if events.finished:
                            return
                raise events.broken()
            except (httpx.RequestError, ApiError) as error:
                await asyncio.sleep(retries.pause_after(error))
                events.reconnect()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, method: str, path: str, body: bytes | protocol.AsyncFileBody | None = None) -> bytes:
        retries = protocol.Retries(self._retries, self._http.base_url)
        while True:
            try:
                response = await self._http.request(method, path, content=body, headers=getattr(body, "headers", None))
                protocol.raise_for_status(response)
                return response.content
            except (httpx.RequestError, ApiError) as error:
                await asyncio.sleep(retries.pause_after(error))
