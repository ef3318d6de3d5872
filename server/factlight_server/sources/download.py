"""Downloads a feed or a Kiwix file, going on from where an earlier try stopped."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from factlight import __version__
from factlight_server.errors import InvalidInput
from factlight_server.settings import LOOPBACK_HOSTS
from factlight_server.sources.pages.fetch import plain_cause

_MAX_BYTES = 2 * 2**30
_MAX_SMALL_BYTES = 32 * 2**20
_TIMEOUT_SECONDS = 60
# A range counts the bytes as they are sent, so they must be sent as they are stored.
_HEADERS = {"User-Agent": f"factlight/{__version__}", "Accept-Encoding": "identity"}


class Download(NamedTuple):
    # What the server calls this version of the feed, if anything.
    version: str
    content_type: str


class Refused(InvalidInput):
    def __init__(self, reply: httpx.Response) -> None:
        super().__init__(f"{reply.url.host} answered {reply.status_code} {reply.reason_phrase}.")
        self.status = reply.status_code


def download(
    url: str,
    file: Path,
    known_version: str | None,
    on_progress: Callable[[int, int], object],
    *,
    offline: bool,
    most_bytes: int = _MAX_BYTES,
) -> Download | None:
    """None if it is still at `known_version`. A file that never changes has none, and any mirror may go on with it."""
    begun, may_change = file.with_suffix(".version"), known_version is not None
    version = begun.read_text(encoding="utf-8") if begun.exists() and file.exists() else ""
    size = file.stat().st_size if version or (file.exists() and not may_change) else 0
    rest = {"Range": f"bytes={size}-"} | ({"If-Range": version} if may_change else {})
    with _opened(url, rest if size else _unless_at(known_version or ""), offline=offline) as reply:
        if reply.status_code == httpx.codes.NOT_MODIFIED:
            return None
        goes_on, is_past_end = reply.status_code == httpx.codes.PARTIAL_CONTENT, reply.status_code == 416
        is_in_step = reply.headers.get("Content-Range", "").startswith(f"bytes {size}-")
        if size and is_past_end and not may_change:
            return Download("", "")
        if size and (is_past_end or (goes_on and not (is_in_step and (_version(reply) == version or not may_change)))):
            discard(file)
            return download(url, file, known_version, on_progress, offline=offline, most_bytes=most_bytes)
        if not reply.is_success:
            raise Refused(reply)
        _save(reply, file, size if goes_on else 0, on_progress, most_bytes)
        return Download(_version(reply), reply.headers.get("Content-Type", ""))


def fetch_small(url: str, *, offline: bool) -> bytes:
    content = bytearray()
    with _opened(url, {}, offline=offline) as reply:
        if not reply.is_success:
            raise Refused(reply)
        for chunk in reply.iter_bytes():
            content += chunk
            if len(content) > _MAX_SMALL_BYTES:
                raise InvalidInput(f"{url} is larger than the limit of {_MAX_SMALL_BYTES // 2**20} MB.")
    return bytes(content)


@contextmanager
def _opened(url: str, headers: dict[str, str], *, offline: bool) -> Iterator[httpx.Response]:
    hooks = {"request": [_refuse_other_machines] if offline else []}
    try:
        with (
            httpx.Client(
                headers=_HEADERS, timeout=_TIMEOUT_SECONDS, follow_redirects=True, event_hooks=hooks
            ) as client,
            client.stream("GET", url, headers=headers) as reply,
        ):
            yield reply
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InvalidInput(f"It could not be fetched: {plain_cause(error)}.") from error


def discard(file: Path) -> None:
    file.unlink(missing_ok=True)
    file.with_suffix(".version").unlink(missing_ok=True)


def _save(
    reply: httpx.Response, file: Path, size: int, on_progress: Callable[[int, int], object], most_bytes: int
) -> None:
    length = reply.headers.get("Content-Length", "")
    total = size + int(length) if length.isdecimal() else 0
    with file.open("ab" if size else "wb") as out:
        can_resume = reply.headers.get("Content-Encoding", "identity") == "identity"
        file.with_suffix(".version").write_text(_version(reply) if can_resume else "", encoding="utf-8")
        for chunk in reply.iter_bytes():
            if max(total, size := size + len(chunk)) > most_bytes:
                raise InvalidInput(f"It is larger than the limit of {most_bytes // 2**30} GB.")
            out.write(chunk)
            on_progress(size, total)


def _version(reply: httpx.Response) -> str:
    version: str = reply.headers.get("ETag") or reply.headers.get("Last-Modified", "")
    return version if version.isascii() else ""


def _unless_at(version: str) -> dict[str, str]:
    return {"If-None-Match" if re.match(r'(W/)?"', version) else "If-Modified-Since": version} if version else {}


def _refuse_other_machines(request: httpx.Request) -> None:
    if request.url.host not in LOOPBACK_HOSTS:
        raise InvalidInput("FACTLIGHT_OFFLINE is set, so nothing is fetched from another machine.")
