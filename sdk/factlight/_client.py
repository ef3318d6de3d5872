"""The blocking client."""

import time
from collections.abc import Iterable, Iterator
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


class Client:
    """Talks to a Factlight server. The URL and key default to `FACTLIGHT_URL` and `FACTLIGHT_API_KEY`."""

    def __init__(
        self,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float = protocol.DEFAULT_TIMEOUT,
        retries: int = 2,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._http = httpx.Client(**protocol.http_options(base_url, api_key, timeout), transport=transport)
        self._retries = retries

    def check(self, **fields: Unpack[protocol.CheckFields]) -> Check:
        """Starts a check and returns its first state, which may be `running`; `wait` gives the last."""
        if file := protocol.file_to_upload(fields):
            fields["video"] = self.upload(file)
        return protocol.decode(self._send("POST", "/v1/checks", protocol.request_body(fields)), Check)

    def batch(
        self, requests: Iterable[protocol.CheckFields], *, timeout: float | None = protocol.DEFAULT_WAIT
    ) -> Iterator[Outcome]:
        """Each request's finished check, or its problem, in order. Limits are waited out; `timeout` is for each."""
        for part in protocol.in_parts(requests):
            for fields, outcome in zip(part, self._start_all(part), strict=True):
                # The limit that refused it may have passed, while earlier checks were waited for.
                waited = pause = 0
                while outcome.retry_after and (timeout is None or waited < timeout):
                    time.sleep(pause)
                    (outcome,) = self._start_all([fields])
                    waited, pause = waited + pause, outcome.retry_after or 0
                try:
                    yield Outcome(check=self.wait(outcome.check, timeout=timeout)) if outcome.check else outcome
                except CheckFailed as error:
                    yield Outcome(check=error.check)

    def upload(self, file: str | PathLike[str]) -> str:
        """Sends a video file, and returns the id that `check` takes as `video`."""
        return protocol.decode(self._send("POST", "/v1/videos", protocol.FileBody(file)), Upload).id

    def get(self, check: Check | str) -> Check:
        return protocol.decode(self._send("GET", protocol.check_path(check)), Check)

    def checks(self, **filters: Unpack[protocol.Filters]) -> Iterator[CheckSummary]:
        """Every stored check that fits, the newest first. Pages are fetched as they are needed."""
        return self._listed("checks", list[CheckSummary], filters)

    def items(self, **filters: Unpack[protocol.Filters]) -> Iterator[Item]:
        """As `checks`, with all checks of one article, claim or video as one."""
        return self._listed("items", list[Item], filters)

    def history(self, check: Check | str) -> list[CheckSummary]:
        """The checks of the same item, the newest first, each with any correction."""
        return protocol.decode(self._send("GET", f"{protocol.check_path(check)}/history"), list[CheckSummary])

    def delete(self, check: Check | str, *, history: bool = False) -> None:
        """Stops the check's job and removes it. With `history`, all checks of the same item go too."""
        self._send("DELETE", protocol.check_path(check) + ("?history=true" if history else ""))

    def feedback(self, check: Check | str, label: Label, note: str = "") -> None:
        """Stores what the check should have said. The verdict does not change."""
        body = msgspec.json.encode(Feedback(label=label, note=note))
        self._send("POST", f"{protocol.check_path(check)}/feedback", body)

    def library(self) -> Library:
        """The files and feeds that the server searches."""
        return protocol.decode(self._send("GET", "/v1/library"), Library)

    def library_search(self, claim: str) -> list[LibraryHit]:
        return protocol.decode(self._send("GET", protocol.library_path("search", q=claim)), list[LibraryHit])

    def library_add(self, file: str | PathLike[str], *, replace: bool = False) -> LibraryImport:
        """Uploads a file; with `replace`, in place of another of that name. A large one needs a longer `timeout`."""
        path = protocol.library_path("files", name=Path(file).name, replace=str(replace).lower())
        return protocol.decode(self._send("POST", path, protocol.FileBody(file)), LibraryImport)

    def library_remove(self, file: LibraryFile | int) -> None:
        self._send("DELETE", protocol.library_path(f"files/{file.id if isinstance(file, LibraryFile) else file:d}"))

    def library_update(self, url: str | None = None) -> Library:
        """Has the server fetch a feed of fact checks and keep it fresh. `library` shows how far it is."""
        return protocol.decode(
            self._send("POST", protocol.library_path("update", **({"url": url} if url else {}))), Library
        )

    def library_wikipedia(self, language: str = "en", size: str = "top_mini") -> Library:
        """Has the server download a copy of Wikipedia. `setup` has the languages and sizes."""
        path = protocol.library_path("wikipedia", language=language, size=size)
        return protocol.decode(self._send("POST", path), Library)

    def setup(self) -> Setup:
        """Where the server takes its evidence from."""
        return protocol.decode(self._send("GET", "/v1/setup"), Setup)

    def change_setup(self, *, searches: bool | None = None, contact: str | None = None) -> Setup:
        body = msgspec.json.encode(SetupChanges(searches=searches, contact=contact))
        return protocol.decode(self._send("PUT", "/v1/setup", body), Setup)

    def health(self) -> Health:
        return protocol.decode(self._send("GET", "/v1/health"), Health)

    def wait(self, check: Check | str, *, timeout: float | None = protocol.DEFAULT_WAIT) -> Check:
        """The finished check. Raises `CheckFailed` or `Timeout` otherwise."""
        if isinstance(check, str) or check.status == "running":
            *_, check = self.stream(check, timeout=timeout)
        return protocol.succeeded(check)

    def stream(self, check: Check | str, *, timeout: float | None = protocol.DEFAULT_WAIT) -> Iterator[Check]:
        """The check as it stands, then after each change, until it has finished."""
        events, retries = protocol.Events(timeout), protocol.Retries(self._retries, self._http.base_url)
        while True:
            try:
                with self._http.stream("GET", f"{protocol.check_path(check)}/events") as response:
                    if not response.is_success:
                        response.read()
                        protocol.raise_for_status(response)
                    for chunk in response.iter_bytes():
                        for change in events.feed(chunk):
                            retries.used = 0
                            yield change
                        if events.finished:
                            return
                if events.has_lasted:
                    retries.used = 0
                raise events.broken()
            except (httpx.RequestError, ApiError) as error:
                time.sleep(retries.pause_after(error))
                events.reconnect()

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_all(self, part: list[protocol.CheckFields]) -> list[Outcome]:
        try:
            if len(part) == 1:
                return [Outcome(check=self.check(**part[0]))]
            return protocol.decode(
                self._send("POST", "/v1/batch", msgspec.json.encode({"checks": part})), list[Outcome]
            )
        except (InvalidRequest, RateLimited) as error:
            if len(part) == 1:
                return [protocol.refused(error)]
            # One malformed request must not take the others with it.
            return [self._start_all([fields])[0] for fields in part]

    def _listed(
        self, name: str, kind: type[list[protocol.Listed]], filters: protocol.Filters
    ) -> Iterator[protocol.Listed]:
        after = None
        while True:
            page = protocol.decode(self._send("GET", protocol.list_path(name, filters, after)), kind)
            yield from page
            if len(page) < protocol.PAGE:
                return
            after = page[-1].cursor

    def _send(self, method: str, path: str, body: bytes | protocol.FileBody | None = None) -> bytes:
        retries = protocol.Retries(self._retries, self._http.base_url)
        while True:
            try:
                response = self._http.request(method, path, content=body, headers=getattr(body, "headers", None))
                protocol.raise_for_status(response)
                return response.content
            except (httpx.RequestError, ApiError) as error:
                time.sleep(retries.pause_after(error))
