"""The library as a running server looks after it: uploads, removals, and the feeds' schedule."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

from sqlalchemy import Engine

from factlight import Feed, LibraryHit, LibraryImport
from factlight import Library as Listing
from factlight_server.errors import InvalidInput, UserError
from factlight_server.models.background import in_background
from factlight_server.models.catalog import ENCODER, MULTILINGUAL_ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import meanings
from factlight_server.service.curator import Curator
from factlight_server.service.feeds import Feeds
from factlight_server.service.wikipedia_copy import name_for
from factlight_server.settings import Settings
from factlight_server.sources.signers import Signers
from factlight_server.store.library import Library
from factlight_server.store.notes import Notes
from factlight_server.store.scratch import scratch_folder
from factlight_server.text.dates import read_date

log = logging.getLogger(__name__)

UPLOAD_PREFIX = "upload:"
_LOOK_EVERY_SECONDS = 60
# At a time. After each, the searches load the vectors anew.
_INDEXING_SECONDS = 60
_FILE_NAME = re.compile(r"[^\x00-\x1f/\\:]+")
_MAX_NAME_BYTES = 200


class _StoppingError(Exception):
    pass


def _keep_earlier(name: str, replace: bool, gone: list[str], *_: object) -> None:
    if gone and not replace:
        raise InvalidInput(f"The library has another file named {name}. Rename this one, or send it with `replace`.")


class Librarian:
    def __init__(self, settings: Settings, store: Engine, library: Library, models: Models) -> None:
        self._settings = settings
        self._models = models
        self._curator = Curator(library, self._encoder)
        self._feeds = Feeds(settings, self._curator, Notes(store))
        self._loop: asyncio.AbstractEventLoop | None = None
        self._wake = asyncio.Event()
        self._uploading = asyncio.Lock()
        self._has_stopped = False

    async def listing(self) -> Listing:
        library, feeds = self._curator.library, self._feeds
        return await asyncio.to_thread(
            lambda: Listing(files=library.files(), feeds=feeds.listed(), offers=feeds.offers())
        )

    async def first_downloads(self) -> tuple[Feed, Feed]:
        """How the default feed and Wikipedia stand."""
        return await asyncio.to_thread(lambda: (self._feeds.listed()[0], self._feeds.wikipedia()))

    async def search(self, claim: str) -> list[LibraryHit]:
        return await in_background(self._curator.search, claim)

    async def add(
        self, name: str, chunks: AsyncIterator[bytes], *, replace: bool, date: str, url: str
    ) -> LibraryImport:
        if url and not re.fullmatch(r"https?://\S+", url):
            raise InvalidInput("The source must be a web address, such as https://news.example/story.")
        about = partial(self._curator.add, with_files=False, day=read_date(date) if date else None, url=url)
        if (
            not _FILE_NAME.fullmatch(name)
            or not name.strip(".")
            or len(name.encode(errors="replace")) > _MAX_NAME_BYTES
        ):
            raise InvalidInput("`name` must be the file's name with its ending, such as checks.csv, and no folder.")
        with scratch_folder(self._settings.home) as folder:
            with (path := Path(folder, name)).open("wb") as file:
                async for chunk in chunks:
                    await asyncio.to_thread(file.write, chunk)
            add = partial(about, may_remove=partial(_keep_earlier, name, replace))
            async with self._uploading:
                added = await in_background(add, path, UPLOAD_PREFIX + name, self._stop_if_asked)
        await in_background(self._curator.index, added.name, self._stop_if_asked)
        if added.removed:
            await asyncio.to_thread(self._curator.library.erase_removed)
        return added

    async def remove(self, file_id: int) -> bool:
        """False if there is no such file. A feed is no longer updated either."""
        return await asyncio.to_thread(self._remove, file_id)

    async def update(self, url: str | None) -> None:
        """Starts to update that feed, or the default one and any others."""
        if url and not url.startswith(("http://", "https://")):
            raise InvalidInput("A feed's address begins with https://.")
        for one in [url] if url else {self._settings.feed_url, *await asyncio.to_thread(self._feeds.subscribed)}:
            await asyncio.to_thread(self._feeds.subscribe, one)
        self._wake.set()

    async def fetch_wikipedia(self, language: str, size: str) -> None:
        await asyncio.to_thread(self._feeds.subscribe, name_for(language, size), size)
        self._wake.set()

    async def keep_updating(self) -> None:
        self._loop = asyncio.get_running_loop()
        try:
            while True:
                self._wake.clear()
                try:
                    # A copy of Wikipedia may take hours, so the feeds come first.
                    for url in sorted(await asyncio.to_thread(self._feeds.due)):
                        await self._update(url)
                    if not await self._index():
                        continue
                except Exception:
                    log.exception("The feeds could not be updated, and will be tried again")
                waking = asyncio.create_task(self._wake.wait())
                try:
                    await asyncio.wait([waking], timeout=_LOOK_EVERY_SECONDS)
                finally:
                    waking.cancel()
        finally:
            self._has_stopped = True

    async def _update(self, url: str) -> None:
        try:
            await in_background(self._feeds.update, url, self._stop_if_asked)
            if url == self._settings.feed_url:
                # Private checks may not fetch this list.
                await asyncio.to_thread(Signers(self._settings).update)
        except UserError as error:
            log.warning("A feed was not updated: %s", error)

    async def _index(self) -> bool:
        """Makes some of the missing vectors, and says whether none is left."""
        if not await in_background(self._curator.index, None, self._stop_if_asked, _INDEXING_SECONDS):
            return False
        # Once a check has needed other languages, so that the next one need not wait for a large library.
        if not self._models.is_loaded(MULTILINGUAL_ENCODER):
            return True
        embed = partial(meanings, await self._models.load(MULTILINGUAL_ENCODER))
        index = partial(self._curator.library.index, across=True, on_progress=self._stop_if_asked)
        return await in_background(index, embed, _INDEXING_SECONDS)

    def _remove(self, file_id: int) -> bool:
        library = self._curator.library
        if not (file := next((file for file in library.files() if file.id == file_id), None)):
            return False
        self._feeds.forget(file.name)
        library.erase_removed()
        return True

    def _stop_if_asked(self, *_: object) -> None:
        if self._has_stopped:
            raise _StoppingError

    def _encoder(self) -> TextModel:
        assert self._loop
        return asyncio.run_coroutine_threadsafe(self._models.load(ENCODER), self._loop).result()
