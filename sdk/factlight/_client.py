"""The blocking client. scripts/write-sync-client makes it from _async_client.py, so edit that."""

import time
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Self, Unpack
from urllib.parse import quote

import httpx
import msgspec

from factlight import _protocol as protocol
from factlight._desk import Event, Group, GroupOrder, Share, ShareRequest, Split, Webhook, WebhookRequest
from factlight._errors import ApiError, CheckFailed, InvalidRequest, RateLimited
from factlight._library import Library, LibraryFile, LibraryHit, LibraryImport
from factlight._request import Feedback, Label, Post, Posts, Rated, Recheck, RulingRequest
from factlight._result import Check, CheckSummary, Health, Item, Outcome, PostMatch, Ruling, Upload
from factlight._setup import Setup, SetupChanges


class Client:
    """Talks to a Factlight server. The URL and key default to `FACTLIGHT_URL` and `FACTLIGHT_API_KEY`.

    >>> with Client("http://127.0.0.1:8787") as client:
    ...     print((client.health()).version)
    """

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
        """Starts a check and returns its first state, which may be `running`; `wait` gives the last.

        >>> check = client.check(kind="claim", title="The ferry costs 12 euros.")
        """
        if file := protocol.file_to_upload(fields):
            fields["video"] = self.upload(file)
        return protocol.decode(self._send("POST", "/v1/checks", protocol.request_body(fields)), Check)

    def batch(
        self, requests: Iterable[protocol.CheckFields], *, timeout: float | None = protocol.DEFAULT_WAIT
    ) -> Iterator[Outcome]:
        """Each request's finished check, or its problem, in order. Limits are waited out; `timeout` is for each.

        >>> for outcome in client.batch([{"url": link} for link in links]):
        ...     print(outcome.check or outcome.problem)
        """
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
        """Sends a video or sound file, and returns the id that `check` takes as `video`.

        >>> video = client.upload("clip.mp4")
        """
        return protocol.decode(self._send("POST", "/v1/videos", protocol.FileBody(file)), Upload).id

    def get(self, check: Check | str) -> Check:
        """The check as it stands.

        >>> check = client.get(check.id)
        """
        return protocol.decode(self._send("GET", protocol.check_path(check)), Check)

    def checks(self, **filters: Unpack[protocol.Filters]) -> Iterator[CheckSummary]:
        """Every stored check that fits, the newest first. Pages are fetched as they are needed.

        >>> [one.title for one in client.checks(verdict="fake")]
        """
        return self._listed("checks", list[CheckSummary], filters)

    def items(self, **filters: Unpack[protocol.Filters]) -> Iterator[Item]:
        """As `checks`, with all checks of one article, claim or video as one.

        >>> [item.checks for item in client.items(q="ferry")]
        """
        return self._listed("items", list[Item], filters)

    def history(self, check: Check | str) -> list[CheckSummary]:
        """The checks of the same item, the newest first, each with any correction.

        >>> earlier = client.history(check)
        """
        return protocol.decode(self._send("GET", f"{protocol.check_path(check)}/history"), list[CheckSummary])

    def delete(self, check: Check | str, *, history: bool = False) -> None:
        """Stops the check's job and removes it. With `history`, all checks of the same item go too.

        >>> client.delete(check, history=True)
        """
        self._send("DELETE", protocol.check_path(check) + ("?history=true" if history else ""))

    def feedback(self, check: Check | str, label: Label, note: str = "") -> None:
        """Stores what the check should have said. The verdict does not change.

        >>> client.feedback(check, "fake", "The fare is 15 euros.")
        """
        body = msgspec.json.encode(Feedback(label=label, note=note))
        self._send("POST", f"{protocol.check_path(check)}/feedback", body)

    def recheck(self, check: Check | str, changes: Recheck | None = None) -> Check:
        """Starts a new check of the same input.

        >>> check = client.recheck(check, Recheck(depth="panel"))
        """
        body = msgspec.json.encode(changes or Recheck())
        return protocol.decode(self._send("POST", f"{protocol.check_path(check)}/recheck", body), Check)

    def rule(
        self,
        check: Check | str,
        rating: Rated,
        note: str = "",
        *,
        sources: Iterable[str] = (),
        claim: str | None = None,
    ) -> Check:
        """Sets an editor's rating as the verdict, and puts it into the library.

        >>> client.rule(check, "false", "The fare is 15 euros.", sources=["https://ferry.example/fares"])
        """
        body = msgspec.json.encode(RulingRequest(rating=rating, note=note, sources=list(sources), claim=claim))
        return protocol.decode(self._send("PUT", f"{protocol.check_path(check)}/ruling", body), Check)

    def withdraw_ruling(self, check: Check | str) -> Check:
        """Lets the machine's verdict stand again.

        >>> check = client.withdraw_ruling(check)
        """
        return protocol.decode(self._send("DELETE", f"{protocol.check_path(check)}/ruling"), Check)

    def rulings(self, check: Check | str) -> list[Ruling]:
        """The history of the check's ruling, the newest first.

        >>> [one.rating for one in client.rulings(check)]
        """
        return protocol.decode(self._send("GET", f"{protocol.check_path(check)}/rulings"), list[Ruling])

    def share(self, check: Check | str, *, own_sources: bool = False) -> Share:
        """Publishes the report. Without `own_sources` it shows nothing of your documents or the library's.

        >>> link = (client.share(check)).url
        """
        body = msgspec.json.encode(ShareRequest(own_sources=own_sources))
        return protocol.decode(self._send("PUT", f"{protocol.check_path(check)}/share", body), Share)

    def unshare(self, check: Check | str) -> None:
        """Withdraws the shared report.

        >>> client.unshare(check)
        """
        self._send("DELETE", f"{protocol.check_path(check)}/share")

    def groups(self, order: GroupOrder = "spreading", **filters: Unpack[protocol.Filters]) -> Iterator[Group]:
        """Each claim or picture once, with how often it came.

        >>> [(group.count, group.latest.title) for group in client.groups("spreading")]
        """
        return self._listed("groups", list[Group], filters, order)

    def split(self, group: Group | int, checks: Iterable[Check | CheckSummary | str]) -> Group:
        """Moves those checks out of their group, into the one that is returned.

        >>> other = client.split(group, [check])
        """
        body = msgspec.json.encode(Split(checks=[one if isinstance(one, str) else one.id for one in checks]))
        path = f"/v1/groups/{group.id if isinstance(group, Group) else group:d}/split"
        return protocol.decode(self._send("POST", path, body), Group)

    def match(self, posts: Iterable[Post]) -> list[PostMatch]:
        """Looks up to 40 posts up among the fact checks and known pictures. Nothing is stored.

        >>> (found,) = client.match([Post(text="The ferry ran aground.")])
        """
        body = msgspec.json.encode(Posts(posts=list(posts)))
        return protocol.decode(self._send("POST", "/v1/matches", body), list[PostMatch])

    def add_webhook(self, url: str, events: Iterable[Event] = ()) -> Webhook:
        """Has those events of your checks, or all, sent to the address. The secret is given only now.

        >>> secret = (client.add_webhook("https://desk.example/hook", ["verdict.changed"])).secret
        """
        body = msgspec.json.encode(WebhookRequest(url=url, events=list(events)))
        return protocol.decode(self._send("POST", "/v1/webhooks", body), Webhook)

    def webhooks(self) -> list[Webhook]:
        """Yours, each with the number of events that wait for it.

        >>> [one.waiting for one in client.webhooks()]
        """
        return protocol.decode(self._send("GET", "/v1/webhooks"), list[Webhook])

    def remove_webhook(self, webhook: Webhook | str) -> None:
        """Also drops the events that wait for it.

        >>> client.remove_webhook(webhook)
        """
        self._send("DELETE", f"/v1/webhooks/{quote(webhook if isinstance(webhook, str) else webhook.id, safe='')}")

    def library(self) -> Library:
        """The files and feeds that the server searches.

        >>> files = (client.library()).files
        """
        return protocol.decode(self._send("GET", "/v1/library"), Library)

    def library_search(self, claim: str) -> list[LibraryHit]:
        """The documents that best fit a claim.

        >>> hits = client.library_search("The ferry costs 12 euros.")
        """
        return protocol.decode(self._send("GET", protocol.library_path("search", q=claim)), list[LibraryHit])

    def library_add(
        self, file: str | PathLike[str], *, replace: bool = False, date: str = "", url: str = ""
    ) -> LibraryImport:
        """Uploads a file; with `replace`, in place of another of that name. A large one needs a longer `timeout`.

        >>> client.library_add("flood.jpg", date="2019-05-03", url="https://news.example/flood")
        """
        path = protocol.library_path("files", name=Path(file).name, replace=str(replace).lower(), date=date, url=url)
        return protocol.decode(self._send("POST", path, protocol.FileBody(file)), LibraryImport)

    def library_remove(self, file: LibraryFile | int) -> None:
        """Removes a file or a feed, with its documents.

        >>> client.library_remove(files[0])
        """
        self._send("DELETE", protocol.library_path(f"files/{file.id if isinstance(file, LibraryFile) else file:d}"))

    def library_update(self, url: str | None = None) -> Library:
        """Has the server fetch a feed of fact checks and keep it fresh. `library` shows how far it is.

        >>> client.library_update()
        """
        return protocol.decode(
            self._send("POST", protocol.library_path("update", **({"url": url} if url else {}))), Library
        )

    def library_wikipedia(self, language: str = "en", size: str = "top_mini") -> Library:
        """Has the server download a copy of Wikipedia. `setup` has the languages and sizes.

        >>> client.library_wikipedia("de")
        """
        path = protocol.library_path("wikipedia", language=language, size=size)
        return protocol.decode(self._send("POST", path), Library)

    def setup(self) -> Setup:
        """Where the server takes its evidence from.

        >>> searches = (client.setup()).searches
        """
        return protocol.decode(self._send("GET", "/v1/setup"), Setup)

    def change_setup(self, *, searches: bool | None = None, contact: str | None = None) -> Setup:
        """Only the operator may.

        >>> client.change_setup(searches=False)
        """
        body = msgspec.json.encode(SetupChanges(searches=searches, contact=contact))
        return protocol.decode(self._send("PUT", "/v1/setup", body), Setup)

    def health(self) -> Health:
        """The server's version, and the state of its models.

        >>> models = (client.health()).models
        """
        return protocol.decode(self._send("GET", "/v1/health"), Health)

    def wait(self, check: Check | str, *, timeout: float | None = protocol.DEFAULT_WAIT) -> Check:
        """The finished check. Raises `CheckFailed` or `Timeout` otherwise.

        >>> verdict = (client.wait(check)).verdict
        """
        if isinstance(check, str) or check.status == "running":
            for change in self.stream(check, timeout=timeout):
                check = change
        assert isinstance(check, Check)
        return protocol.succeeded(check)

    def stream(self, check: Check | str, *, timeout: float | None = protocol.DEFAULT_WAIT) -> Iterator[Check]:
        """The check as it stands, then after each change, until it has finished.

        >>> for state in client.stream(check):
        ...     print(state.stage, state.verdict)
        """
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
        """Closes the connections. A `with` block does that by itself.

        >>> client.close()
        """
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
            return [(self._start_all([fields]))[0] for fields in part]

    def _listed(
        self, name: str, kind: type[list[protocol.Listed]], filters: protocol.Filters, order: str | None = None
    ) -> Iterator[protocol.Listed]:
        after = None
        while True:
            page = protocol.decode(self._send("GET", protocol.list_path(name, filters, after, order)), kind)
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
