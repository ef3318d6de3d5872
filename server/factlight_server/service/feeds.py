"""Feeds of fact checks that the operator has asked for, and keeping them fresh. Every call blocks."""

import hashlib
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from factlight import Feed, LibraryImport
from factlight_server.errors import InvalidInput, UserError
from factlight_server.inputs.files.rows import TABLE_FORMATS
from factlight_server.inputs.files.text import format_of
from factlight_server.service.curator import Curator
from factlight_server.settings import Settings
from factlight_server.sources.feed_download import discard, download
from factlight_server.store.notes import Notes

# Told the step, how much of it is done, and of how much. The last is 0 if that is not known.
OnStep = Callable[[str, int, int], object]

CREDIT = "The Data Commons ClaimReview feed (datacommons.org/factcheck), CC BY 4.0. Each check is its publisher's."
DOWNLOAD_MB = 200
_NOTE = "feeds"
_AT_WORK = ("downloading", "indexing")
_NOTE_EVERY_SECONDS = 2
# An update that has said nothing for so long was cut off.
_SILENT_SECONDS = 300
_RETRY_SECONDS = 3600


class _RemovedError(Exception):
    pass


class _State(msgspec.Struct, frozen=True):
    state: str = "downloading"
    progress: float | None = None
    detail: str | None = None
    version: str = ""
    updated_at: float | None = None
    noted_at: float = 0


class Feeds:
    def __init__(self, settings: Settings, curator: Curator, notes: Notes) -> None:
        self._settings = settings
        self._curator = curator
        self._notes = notes

    def subscribed(self) -> list[str]:
        return list(self._states())

    def listed(self) -> list[Feed]:
        """With the default feed as an offer, until it is taken."""
        states = {self._settings.feed_url: _State("offered")} | self._states()
        return [self._shown(url, state) for url, state in states.items()]

    def due(self) -> list[str]:
        every = self._settings.feed_hours * 3600 or math.inf
        waits = {"waiting": 0, "current": every, "failed": every if math.isinf(every) else min(every, _RETRY_SECONDS)}
        states = self._states().items()
        return [url for url, one in states if time.time() - one.noted_at >= waits.get(one.state, _SILENT_SECONDS)]

    def subscribe(self, url: str) -> None:
        """A running server fetches it within a minute."""
        if url not in (states := self._states()) or self._shown(url, states[url]).state not in _AT_WORK:
            self._note(url, subscribes=True, state="waiting", progress=None)

    def unsubscribe(self, url: str) -> None:
        self._notes.change(_NOTE, lambda old: _encoded({key: one for key, one in _decoded(old).items() if key != url}))

    def forget(self, url: str) -> None:
        self.unsubscribe(url)
        discard(self._file(url))

    def update(self, url: str, on_step: OnStep) -> LibraryImport | None:
        """None if the feed has not changed. If it fails, the library keeps all that it had."""
        if not url.startswith(("http://", "https://")):
            raise InvalidInput("A feed's address begins with https://. For a file, use `factlight library add`.")
        (self._settings.home / "feeds").mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._file(url).with_suffix(".lock"), timeout=0):
                return self._noted_update(url, on_step)
        except _RemovedError:
            self._curator.library.remove(url)
            self._curator.library.erase_removed()
            discard(self._file(url))
            raise InvalidInput("That feed was removed during its update.") from None
        except Timeout as error:
            raise InvalidInput("That feed is being updated already.") from error

    def _note(self, url: str, *, subscribes: bool = False, **changes: object) -> None:
        """Raises if the feed has been removed."""

        def changed(old: str) -> str:
            if url not in (states := _decoded(old)) and not subscribes:
                raise _RemovedError
            return _encoded(states | {url: replace(states.get(url, _State()), noted_at=time.time(), **changes)})

        self._notes.change(_NOTE, changed)

    def _noted_update(self, url: str, on_step: OnStep) -> LibraryImport | None:
        noted_at = 0.0

        def step(name: str, done: int, total: int) -> None:
            nonlocal noted_at
            on_step(name, done, total)
            if time.monotonic() - noted_at > _NOTE_EVERY_SECONDS:
                noted_at = time.monotonic()
                self._note(url, state=name, progress=round(done / total, 3) if total else None)

        self._note(url, state="downloading", progress=None)
        try:
            return self._update(url, step)
        except (UserError, OSError) as error:
            self._note(url, state="failed", progress=None, detail=str(error))
            raise InvalidInput(f"{str(error).removesuffix('.')}. The library has lost nothing.") from error

    def _update(self, url: str, step: OnStep) -> LibraryImport | None:
        file, known = self._file(url), self._states().get(url, _State()).version
        fetched = download(url, file, known, lambda *done: step("downloading", *done), offline=self._settings.offline)
        if fetched is None:
            self._note(url, state="current", progress=None, updated_at=time.time())
            return None
        named = file.replace(file.with_suffix(_suffix(url, fetched.content_type)))
        try:
            added = self._curator.add(
                named, url, partial(step, "indexing"), with_files=False, only_fact_checks=True, may_remove=_keep_most
            )
        finally:
            discard(file)
            named.unlink()
        if added.removed:
            self._curator.library.erase_removed()
        detail = " ".join(added.notes)
        self._note(url, state="current", progress=None, detail=detail, version=fetched.version, updated_at=time.time())
        return added

    def _file(self, url: str) -> Path:
        return self._settings.home / "feeds" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.part"

    def _states(self) -> dict[str, _State]:
        return _decoded(self._notes.get(_NOTE) or "")

    def _shown(self, url: str, state: _State) -> Feed:
        if state.state in _AT_WORK and time.time() - state.noted_at > _SILENT_SECONDS:
            state = replace(state, state="failed", progress=None, detail="The update was cut off.")
        is_default = url == self._settings.feed_url
        return Feed(
            url=url,
            state=state.state,
            progress=state.progress,
            detail=state.detail,
            updated_at=datetime.fromtimestamp(state.updated_at, UTC) if state.updated_at else None,
            credit=CREDIT if is_default else None,
            download_mb=DOWNLOAD_MB if is_default else None,
        )


def _keep_most(_gone: list[str], before: list[str], after: list[str]) -> None:
    """Checks are corrected but seldom withdrawn, so a feed that lacks most of its addresses is broken."""
    if 2 * (lost := len(set(before) - set(after))) > len(set(before)) or 2 * len(after) < len(before):
        raise InvalidInput(
            f"The feed would lose {max(lost, len(before) - len(after))} of its {len(before)} fact checks. "
            "If that is meant, remove the feed and add it again"
        )


def _suffix(url: str, content_type: str) -> str:
    path = Path(urlsplit(url).path)
    kind = format_of(path) if format_of(path) in TABLE_FORMATS else ".csv" if "csv" in content_type else ".json"
    return f"{kind}.gz" if path.suffix.lower() == ".gz" else kind


def _decoded(note: str) -> dict[str, _State]:
    return msgspec.json.decode(note or "{}", type=dict[str, _State])


def _encoded(states: dict[str, _State]) -> str:
    return msgspec.json.encode(states).decode()
