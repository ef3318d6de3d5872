"""What the operator has asked to be downloaded: feeds of fact checks, which are kept fresh, and copies of Wikipedia.

Every call blocks.
"""

import hashlib
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import replace

from factlight import Feed, LibraryImport
from factlight_server.errors import InvalidInput, UserError
from factlight_server.inputs.files.child import in_child
from factlight_server.inputs.files.entries import Account, LibraryEntry
from factlight_server.inputs.files.rows import TABLE_FORMATS
from factlight_server.inputs.files.text import format_of
from factlight_server.service import wikipedia_copy
from factlight_server.service.curator import Curator
from factlight_server.settings import Settings
from factlight_server.sources import kiwix_catalogue
from factlight_server.sources.download import discard, download
from factlight_server.sources.pages.extract import extract_page
from factlight_server.sources.review_pages import KNOWN_FEEDS, is_syndicated, new_items
from factlight_server.store.library import OWN_FEED
from factlight_server.store.notes import Notes

# Told the step, how much of it is done, and of how much. The last is 0 if that is not known.
OnStep = Callable[[str, int, int], object]

CREDIT = "The Data Commons ClaimReview feed (datacommons.org/factcheck), CC BY 4.0. Each check is its publisher's."
DOWNLOAD_MB = 200
_NOTE = "feeds"
_AT_WORK = ("downloading", "checking", "indexing")
_NOTE_EVERY_SECONDS = 2
# An update that has said nothing for so long was cut off.
_SILENT_SECONDS = 300
_RETRY_SECONDS = 3600
_SEEN_KEPT = 500
_MAX_RSS_BYTES = 10_000_000


class _RemovedError(Exception):
    pass


class _State(msgspec.Struct, frozen=True):
    state: str = "downloading"
    progress: float | None = None
    detail: str | None = None
    version: str = ""
    updated_at: float | None = None
    noted_at: float = 0
    # Of a copy of Wikipedia.
    size: str = ""
    # Of an RSS feed, the newest pages that have been read.
    seen: list[str] = []


class Feeds:
    def __init__(self, settings: Settings, curator: Curator, notes: Notes) -> None:
        self._settings = settings
        self._curator = curator
        self._notes = notes

    def subscribed(self) -> list[str]:
        """The feeds. A newer copy of Wikipedia is large, so it is fetched only when asked for."""
        return [url for url in self._states() if not url.startswith(wikipedia_copy.PREFIX)]

    def has(self, url: str) -> bool:
        return url in self._states()

    def listed(self) -> list[Feed]:
        """With the default feed as an offer, until it is taken."""
        states = {self._settings.feed_url: _State("offered")} | self._states()
        return [self._shown(url, state) for url, state in states.items()]

    def offers(self) -> list[Feed]:
        return [self._shown(url, _State("offered")) for url in KNOWN_FEEDS.values() if not self.has(url)]

    def wikipedia(self) -> Feed:
        """The latest download, or a file that was added by hand, or the offer."""
        states = [(url, one) for url, one in self._states().items() if url.startswith(wikipedia_copy.PREFIX)]
        copies = [one.credit for one in self._curator.library.archives.files() if one.credit]
        other = _State("current", detail="; ".join(copies)) if copies else _State("offered")
        url, state = max(states, key=lambda one: one[1].noted_at, default=(wikipedia_copy.PREFIX, other))
        return self._shown(url, other if state.state == "current" else state)

    def due(self) -> list[str]:
        every = self._settings.feed_hours * 3600 or math.inf
        waits = {"waiting": 0, "current": every, "failed": every if math.isinf(every) else min(every, _RETRY_SECONDS)}
        states = self._states().items()
        due = [(url, one) for url, one in states if time.time() - one.noted_at >= waits.get(one.state, _SILENT_SECONDS)]
        return [url for url, one in due if not (one.size and one.state in ("current", "failed"))]

    def subscribe(self, url: str, size: str = "") -> None:
        """A running server fetches it within a minute."""
        if url not in (states := self._states()) or self._shown(url, states[url]).state not in _AT_WORK:
            self._note(url, subscribes=True, state="waiting", progress=None, size=size)

    def unsubscribe(self, url: str) -> None:
        self._notes.change(_NOTE, lambda old: _encoded({key: one for key, one in _decoded(old).items() if key != url}))

    def forget(self, name: str) -> None:
        """With all that it gave to the library."""
        self.unsubscribe(url := name.removeprefix(OWN_FEED))
        for one in (url, OWN_FEED + url):
            self._curator.library.remove(one)
        discard(self._file(url))
        if url.startswith(wikipedia_copy.PREFIX):
            wikipedia_copy.delete_copy(url, self._settings)

    def update(self, url: str, on_step: OnStep) -> LibraryImport | None:
        """None if the feed has not changed. If it fails, the library keeps all that it had."""
        if not url.startswith(("http://", "https://", wikipedia_copy.PREFIX)):
            raise InvalidInput("A feed's address begins with https://. For a file, use `factlight library add`.")
        (self._settings.home / "feeds").mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._file(url).with_suffix(".lock"), timeout=0):
                return self._noted_update(url, on_step)
        except _RemovedError:
            self.forget(url)
            self._curator.library.erase_removed()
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

        before = self._states().get(url, _State())
        self._note(url, state="downloading", progress=None)
        try:
            added, changes = self._update(url, before, step)
        except (UserError, OSError) as error:
            self._note(url, state="failed", progress=None, detail=str(error))
            raise InvalidInput(f"{str(error).removesuffix('.')}. The library has lost nothing.") from error
        detail = " ".join(added.notes) if added else None
        self._note(url, state="current", progress=None, detail=detail, updated_at=time.time(), **changes)
        return added

    def _update(self, url: str, before: _State, step: OnStep) -> tuple[LibraryImport | None, dict[str, Any]]:
        """With what is to be noted of it."""
        library, file = self._curator.library, self._file(url)
        if before.size:
            credit = wikipedia_copy.fetch_copy(url, before.size, self._settings, library.archives, step)
            articles = sum(one.documents for one in library.archives.files() if one.name == url)
            return LibraryImport(name=url, added=articles, unchanged=0, removed=0, notes=[f"{credit}."]), {}
        fetched = download(url, file, before.version, partial(step, "downloading"), offline=self._settings.offline)
        if fetched is None:
            return None, {}
        named = file.replace(file.with_suffix(_suffix(url, fetched.content_type)))
        try:
            with named.open("rb") as opened:
                opening = opened.read(_MAX_RSS_BYTES)
            if is_syndicated(opening[:4096]):
                return self._add_pages(url, opening, before.seen, step)
            added = self._curator.add(
                named, url, partial(step, "indexing"), with_files=False, only_fact_checks=True, may_remove=_keep_most
            )
        finally:
            discard(file)
            named.unlink()
        if added.removed:
            library.erase_removed()
        return added, {"version": fetched.version}

    def _add_pages(self, url: str, feed: bytes, seen: list[str], step: OnStep) -> tuple[LibraryImport, dict[str, Any]]:
        """It lists only the newest, so the earlier ones stay. It gets no version, as a page may have failed."""
        account, extract = Account(), partial(in_child, extract_page)
        items = list(new_items(feed, url, seen, self._settings, extract, partial(step, "downloading")))
        checks = [account.fact_check(review, one.url, None, one.day) for one in items for review in one.reviews]
        change = self._curator.library.add(OWN_FEED + url, map(LibraryEntry, checks), keeps_earlier=True)
        added = LibraryImport(name=url, **change._asdict(), notes=account.lines())
        return added, {"seen": [*seen, *(one.url for one in items)][-_SEEN_KEPT:]}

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
            name=next((name for name, known in KNOWN_FEEDS.items() if known == url), None),
            credit=CREDIT if is_default else kiwix_catalogue.CREDIT if url.startswith(wikipedia_copy.PREFIX) else None,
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
