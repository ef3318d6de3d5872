"""Everything the two clients share: requests, replies, retries and events, with no I/O."""

import os
import random
import re
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict, TypeVar, get_args
from urllib.parse import quote, urlencode

import httpx
import msgspec

from factlight import _errors as errors
from factlight._desk import Group
from factlight._request import Badge, Depth, Document, Kind, Verdict
from factlight._result import Check, CheckSummary, Item, Outcome, Problem
from factlight._version import __version__

T = TypeVar("T")
Listed = TypeVar("Listed", CheckSummary, Item, Group)

DEFAULT_URL = "http://127.0.0.1:8787"
DEFAULT_TIMEOUT = 30.0
DEFAULT_WAIT = 900.0
_MAX_PAUSE = 30.0
_STEADY_SECONDS = 60
_CHUNK_BYTES = 2**18
PAGE = 100
_PART_CHECKS, _PART_BYTES = 32, 1_000_000
_ERRORS: dict[int, type[errors.ApiError]] = {
    400: errors.InvalidRequest,
    401: errors.NotAllowed,
    403: errors.NotAllowed,
    404: errors.NotFound,
    413: errors.InvalidRequest,
    422: errors.InvalidRequest,
    429: errors.RateLimited,
}


class CheckFields(TypedDict, total=False):
    """The fields of `CheckRequest`, as keyword arguments."""

    kind: Kind
    depth: Depth
    title: str | None
    text: str | None
    url: str | None
    html: str | None
    claim: str | None
    image: str | None
    frames: Sequence[str]
    question: str | None
    made_on: str | None
    frame_times: Sequence[float]
    video: str | os.PathLike[str] | None
    transcript: str | None
    comments: Sequence[str]
    evidence: Sequence[Document | Mapping[str, Any]]
    private: bool
    refresh: bool
    background: bool
    persuasion: bool
    every_claim: bool
    own_evidence_only: bool
    also_search: bool
    reference: str | None


class Filters(TypedDict, total=False):
    """What a list is narrowed to. `q` is words that must all occur."""

    q: str
    verdict: Verdict
    badge: Badge
    basis: str
    kind: Kind
    status: str
    group: int
    changed: bool
    reference: str
    since: datetime
    until: datetime


def http_options(base_url: str | None, api_key: str | None, timeout: float) -> dict[str, Any]:
    headers = {"User-Agent": f"factlight/{__version__}", "Content-Type": "application/json"}
    if api_key := api_key or os.environ.get("FACTLIGHT_API_KEY"):
        headers["Authorization"] = f"Bearer {api_key}"
    base_url = base_url or os.environ.get("FACTLIGHT_URL") or DEFAULT_URL
    return {"base_url": base_url, "headers": headers, "timeout": timeout}


def request_body(fields: CheckFields) -> bytes:
    # The server ignores unknown fields, so a misspelt `private` has to be caught here.
    if unknown := fields.keys() - CheckFields.__optional_keys__:
        raise TypeError(f"check() got an unexpected keyword argument {min(unknown)!r}")
    return msgspec.json.encode(fields)


def file_to_upload(fields: CheckFields) -> Path | None:
    """`video` is a file's path, or the id of an earlier upload."""
    video = fields.get("video")
    return None if not video or (isinstance(video, str) and re.fullmatch("[0-9a-f]{64}", video)) else Path(video)


class _FileBody:
    """A request body that is read afresh for each try, and never held in memory."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        self.headers = {"Content-Type": "application/octet-stream", "Content-Length": str(self._path.stat().st_size)}

    def _chunks(self) -> Iterator[bytes]:
        with self._path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk


class FileBody(_FileBody):
    def __iter__(self) -> Iterator[bytes]:
        return self._chunks()


class AsyncFileBody(_FileBody):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self._chunks():
            yield chunk


def in_parts(requests: Iterable[CheckFields]) -> Iterator[list[CheckFields]]:
    """Parts of a batch that the server takes, and answers within a timeout. One with a file to upload goes alone."""
    part: list[CheckFields] = []
    size = 0
    for fields in requests:
        own = _PART_BYTES if file_to_upload(fields) else len(request_body(fields))
        if part and (len(part) == _PART_CHECKS or size + own > _PART_BYTES):
            yield part
            part, size = [], 0
        part.append(fields)
        size += own
    if part:
        yield part


def refused(error: errors.ApiError) -> Outcome:
    return Outcome(problem=Problem(error.code, str(error)), retry_after=int(error.retry_after or 0) or None)


def check_path(check: Check | str) -> str:
    return f"/v1/checks/{quote(check if isinstance(check, str) else check.id, safe='')}"


def list_path(name: str, filters: Filters, after: str | None, order: str | None = None) -> str:
    # The server ignores an unknown filter, and would list everything.
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"{name}() got an unexpected keyword argument {min(unknown)!r}")
    asked = msgspec.to_builtins({**filters, "limit": PAGE, "after": after, "order": order})
    return f"/v1/{name}?{urlencode({name: value for name, value in asked.items() if value is not None})}"


def library_path(part: str, **query: str) -> str:
    return f"/v1/library/{part}?{urlencode(query)}".removesuffix("?")


def decode(data: bytes | str, kind: type[T]) -> T:
    try:
        try:
            return msgspec.json.decode(data, type=kind)
        except msgspec.ValidationError:
            return msgspec.convert(_in_known_terms(msgspec.json.decode(data)), kind)
    except msgspec.DecodeError as error:
        raise errors.ServerError(f"The reply is not Factlight's: {error}", status=200, code="bad_reply") from error


def _in_known_terms(value: Any) -> Any:
    """A newer server may have further verdicts and states. Each is read as the known one that claims least."""
    if isinstance(value, list):
        return [_in_known_terms(part) for part in value]
    if not isinstance(value, dict):
        return value
    known = {name: _in_known_terms(part) for name, part in value.items()}
    if known.get("verdict", "uncertain") not in get_args(Verdict):
        known |= {"verdict": "uncertain", "confidence": 0}
    if "verdict" in known and known.get("status", "done") not in ("running", "done", "failed"):
        known["status"] = "running" if known.get("stage") else "failed"
    return known


def raise_for_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    status = response.status_code
    try:
        problem = msgspec.json.decode(response.content, type=Problem)
    except msgspec.DecodeError:
        problem = Problem("http_error", f"The server answered {status} {response.reason_phrase}.")
    retry_after = response.headers.get("Retry-After", "")
    kind = _ERRORS.get(status, errors.ServerError if status >= 500 else errors.ApiError)
    raise kind(
        problem.detail,
        status=status,
        code=problem.code,
        retry_after=float(retry_after) if retry_after.isdecimal() else None,
    )


class Retries:
    """Decides whether to try again. Repeating a POST is safe, since the server merges identical checks."""

    def __init__(self, allowed: int, base_url: httpx.URL) -> None:
        self._allowed = allowed
        self._base_url = base_url
        self.used = 0

    def pause_after(self, error: httpx.RequestError | errors.ApiError) -> float:
        """The seconds to wait before the next try. Raises the SDK's error if there is to be none."""
        pause = min(0.5 * 2**self.used, _MAX_PAUSE) * random.uniform(0.75, 1)
        self.used += 1
        if isinstance(error, errors.ApiError):
            pause = pause if error.retry_after is None else error.retry_after
            if error.status not in (429, 502, 503, 504) or self.used > self._allowed or pause > _MAX_PAUSE:
                raise error
        elif self.used > self._allowed:
            if isinstance(error, httpx.TimeoutException):
                raise errors.Timeout(f"{self._base_url} did not answer in time.") from error
            raise errors.ConnectionFailed(
                f"Cannot reach {self._base_url} ({error}). Is `factlight serve` running there?"
            ) from error
        return pause


class Events:
    """Turns the lines of an event stream into changes of a check, across reconnections."""

    def __init__(self, timeout: float | None) -> None:
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._latest: Check | None = None
        self._event = ""
        self._data = ""
        self._pending = b""
        self._connected_at = time.monotonic()

    @property
    def finished(self) -> bool:
        return self._latest is not None and self._latest.status != "running"

    @property
    def has_lasted(self) -> bool:
        """The server closes a stream that has long been idle, which is no failure."""
        return time.monotonic() - self._connected_at > _STEADY_SECONDS

    def feed(self, chunk: bytes) -> list[Check]:
        # httpx's own line splitter also breaks at U+2028, which may stand inside a JSON string.
        *lines, self._pending = (self._pending + chunk).split(b"\n")
        changes = [check for line in lines if (check := self._read(line.decode().removesuffix("\r")))]
        if not self.finished and self._deadline is not None and time.monotonic() > self._deadline:
            raise errors.Timeout("The check has not finished yet.", self._latest)
        return changes

    def broken(self) -> httpx.RequestError:
        return httpx.ReadError("the event stream ended early")

    def reconnect(self) -> None:
        self._event, self._data, self._pending = "", "", b""
        self._connected_at = time.monotonic()

    def _read(self, line: str) -> Check | None:
        if line:
            field, _, value = line.partition(":")
            if field == "event":
                self._event = value.strip()
            elif field == "data":
                self._data += value
            return None
        event, data, self._event, self._data = self._event, self._data, "", ""
        if event == "deleted":
            raise errors.NotFound("The check was deleted.", status=404, code="not_found")
        if event != "check" or (check := decode(data, Check)) == self._latest:
            return None
        self._latest = check
        return check


def succeeded(check: Check) -> Check:
    if check.status == "failed":
        raise errors.CheckFailed(check)
    return check
