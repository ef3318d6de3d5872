"""Downloads a feed to a file, going on from where an earlier try stopped."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx

from factlight import __version__
from factlight_server.errors import InvalidInput
from factlight_server.settings import LOOPBACK_HOSTS

_MAX_BYTES = 2 * 2**30
_TIMEOUT_SECONDS = 60
# A range counts the bytes as they are sent, so they must be sent as they are stored.
_HEADERS = {"User-Agent": f"factlight/{__version__}", "Accept-Encoding": "identity"}


class Download(NamedTuple):
    # What the server calls this version of the feed, if anything.
    version: str
    content_type: str


def download(
    url: str, file: Path, known_version: str, on_progress: Callable[[int, int], object], *, offline: bool
) -> Download | None:
    """None if the feed is still at `known_version`."""
    begun = file.with_suffix(".version")
    version = begun.read_text(encoding="utf-8") if begun.exists() and file.exists() else ""
    size = file.stat().st_size if version else 0
    headers = {"Range": f"bytes={size}-", "If-Range": version} if size else _unless_at(known_version)
    hooks = {"request": [_refuse_other_machines] if offline else []}
    try:
        with (
            httpx.Client(
                headers=_HEADERS, timeout=_TIMEOUT_SECONDS, follow_redirects=True, event_hooks=hooks
            ) as client,
            client.stream("GET", url, headers=headers) as reply,
        ):
            if reply.status_code == httpx.codes.NOT_MODIFIED:
                return None
            goes_on = reply.status_code == httpx.codes.PARTIAL_CONTENT
            is_in_step = _version(reply) == version and reply.headers.get("Content-Range", "").startswith(
                f"bytes {size}-"
            )
            if size and (
                reply.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE or (goes_on and not is_in_step)
            ):
                discard(file)
                return download(url, file, known_version, on_progress, offline=offline)
            if not reply.is_success:
                raise InvalidInput(f"The feed's server answered {reply.status_code} {reply.reason_phrase}.")
            _save(reply, file, size if goes_on else 0, on_progress)
            return Download(_version(reply), reply.headers.get("Content-Type", ""))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InvalidInput(f"The feed could not be fetched: {error or type(error).__name__}.") from error


def discard(file: Path) -> None:
    file.unlink(missing_ok=True)
    file.with_suffix(".version").unlink(missing_ok=True)


def _save(reply: httpx.Response, file: Path, size: int, on_progress: Callable[[int, int], object]) -> None:
    length = reply.headers.get("Content-Length", "")
    total = size + int(length) if length.isdecimal() else 0
    with file.open("ab" if size else "wb") as out:
        can_resume = reply.headers.get("Content-Encoding", "identity") == "identity"
        file.with_suffix(".version").write_text(_version(reply) if can_resume else "", encoding="utf-8")
        for chunk in reply.iter_bytes():
            if max(total, size := size + len(chunk)) > _MAX_BYTES:
                raise InvalidInput(f"The feed is larger than the limit of {_MAX_BYTES // 2**30} GB.")
            out.write(chunk)
            on_progress(size, total)


def _version(reply: httpx.Response) -> str:
    version: str = reply.headers.get("ETag") or reply.headers.get("Last-Modified", "")
    return version if version.isascii() else ""


def _unless_at(version: str) -> dict[str, str]:
    return {"If-None-Match" if re.match(r'(W/)?"', version) else "If-Modified-Since": version} if version else {}


def _refuse_other_machines(request: httpx.Request) -> None:
    if request.url.host not in LOOPBACK_HOSTS:
        raise InvalidInput("FACTLIGHT_OFFLINE is set, so no feed is fetched from another machine.")
