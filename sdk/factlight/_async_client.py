"""The asyncio client."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from os import PathLike
from pathlib import Path
from typing import Self, Unpack

import httpx
import msgspec

from factlight import _protocol as protocol
from factlight._errors import ApiError, CheckFailed, InvalidRequest, RateLimited
from factlight._library import Library, LibraryFile, LibraryHit, LibraryImport
from factlight._request import Feedback, Label
from factlight._result import Check, CheckSummary, Health, Item, Outcome, Upload
from factlight._setup import Setup, SetupChanges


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

    async def batch(
        self, requests: Iterable[protocol.CheckFields], *, timeout: float | None = protocol.DEFAULT_WAIT
    ) -> AsyncIterator[Outcome]:
        for part in protocol.in_parts(requests):
            for fields, outcome in zip(part, await self._start_all(part), strict=True):
                # The limit that refused it may have passed, while earlier checks were waited for.
                waited = pause = 0
                while outcome.retry_after and (timeout is None or waited < timeout):
                    await asyncio.sleep(pause)
                    (outcome,) = await self._start_all([fields])
                    waited, pause = waited + pause, outcome.retry_after or 0
                try:
                    yield Outcome(check=await self.wait(outcome.check, timeout=timeout)) if outcome.check else outcome
                except CheckFailed as error:
                    yield Outcome(check=error.check)

    async def upload(self, file: str | PathLike[str]) -> str:
        return protocol.decode(await self._send("POST", "/v1/videos", protocol.AsyncFileBody(file)), Upload).id

    async def get(self, check: Check | str) -> Check:
        return protocol.decode(await self._send("GET", protocol.check_path(check)), Check)

    def checks(self, **filters: Unpack[protocol.Filters]) -> AsyncIterator[CheckSummary]:
        return self._listed("checks", list[CheckSummary], filters)

    def items(self, **filters: Unpack[protocol.Filters]) -> AsyncIterator[Item]:
        return self._listed("items", list[Item], filters)

    async def history(self, check: Check | str) -> list[CheckSummary]:
        return protocol.decode(await self._send("GET", f"{protocol.check_path(check)}/history"), list[CheckSummary])

    async def delete(self, check: Check | str, *, history: bool = False) -> None:
        await self._send("DELETE", protocol.check_path(check) + ("?history=true" if history else ""))

    async def feedback(self, check: Check | str, label: Label, note: str = "") -> None:
        body = msgspec.json.encode(Feedback(label=label, note=note))
        await self._send("POST", f"{protocol.check_path(check)}/feedback", body)

    async def library(self) -> Library:
        """The files and feeds that the server searches."""
        return protocol.decode(await self._send("GET", "/v1/library"), Library)

    async def library_search(self, claim: str) -> list[LibraryHit]:
        return protocol.decode(await self._send("GET", protocol.library_path("search", q=claim)), list[LibraryHit])

    async def library_add(self, file: str | PathLike[str], *, replace: bool = False) -> LibraryImport:
        """Uploads a file; with `replace`, in place of another of that name. A large one needs a longer `timeout`."""
        path = protocol.library_path("files", name=Path(file).name, replace=str(replace).lower())
        return protocol.decode(await self._send("POST", path, protocol.AsyncFileBody(file)), LibraryImport)

    async def library_remove(self, file: LibraryFile | int) -> None:
        await self._send(
            "DELETE", protocol.library_path(f"files/{file.id if isinstance(file, LibraryFile) else file:d}")
        )

    async def library_update(self, url: str | None = None) -> Library:
        """Has the server fetch a feed of fact checks and keep it fresh. `library` shows how far it is."""
        return protocol.decode(
            await self._send("POST", protocol.library_path("update", **({"url": url} if url else {}))), Library
        )

    async def library_wikipedia(self, language: str = "en", size: str = "top_mini") -> Library:
        """Has the server download a copy of Wikipedia. `setup` has the languages and sizes."""
        path = protocol.library_path("wikipedia", language=language, size=size)
        return protocol.decode(await self._send("POST", path), Library)

    async def setup(self) -> Setup:
        return protocol.decode(await self._send("GET", "/v1/setup"), Setup)

    async def change_setup(self, *, searches: bool | None = None, contact: str | None = None) -> Setup:
        body = msgspec.json.encode(SetupChanges(searches=searches, contact=contact))
        return protocol.decode(await self._send("PUT", "/v1/setup", body), Setup)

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
                if events.has_lasted:
                    retries.used = 0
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

    async def _start_all(self, part: list[protocol.CheckFields]) -> list[Outcome]:
        try:
            if len(part) == 1:
                return [Outcome(check=await self.check(**part[0]))]
            return protocol.decode(
                await self._send("POST", "/v1/batch", msgspec.json.encode({"checks": part})), list[Outcome]
            )
        except (InvalidRequest, RateLimited) as error:
            if len(part) == 1:
                return [protocol.refused(error)]
            # One malformed request must not take the others with it.
            return [(await self._start_all([fields]))[0] for fields in part]

    async def _listed(
        self, name: str, kind: type[list[protocol.Listed]], filters: protocol.Filters
    ) -> AsyncIterator[protocol.Listed]:
        after = None
        while True:
            page = protocol.decode(await self._send("GET", protocol.list_path(name, filters, after)), kind)
            for one in page:
                yield one
            if len(page) < protocol.PAGE:
                return
            after = page[-1].cursor

    async def _send(self, method: str, path: str, body: bytes | protocol.AsyncFileBody | None = None) -> bytes:
        retries = protocol.Retries(self._retries, self._http.base_url)
        while True:
            try:
                response = await self._http.request(method, path, content=body, headers=getattr(body, "headers", None))
                protocol.raise_for_status(response)
                return response.content
            except (httpx.RequestError, ApiError) as error:
                await asyncio.sleep(retries.pause_after(error))
