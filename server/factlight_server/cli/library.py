"""`factlight library`."""

import argparse
import asyncio
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Never

from sqlalchemy import Engine
from tqdm import tqdm

from factlight import LibraryImport
from factlight_server.cli.contact import has_a_person
from factlight_server.cli.render import line
from factlight_server.errors import InvalidInput
from factlight_server.extras import has_extra
from factlight_server.inputs.files.documents import library_files
from factlight_server.models.catalog import ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.session import TextModel
from factlight_server.service.curator import Curator
from factlight_server.service.feeds import CREDIT, DOWNLOAD_MB, Feeds, OnStep
from factlight_server.service.wikipedia_copy import name_for
from factlight_server.settings import Settings, read_settings
from factlight_server.sources import kiwix_catalogue
from factlight_server.sources.kiwix_catalogue import LANGUAGES, SIZES
from factlight_server.sources.review_pages import KNOWN_FEEDS
from factlight_server.store.database import open_store
from factlight_server.store.erasure import NOT_ERASED_YET
from factlight_server.store.library import OWN_FEED, Library
from factlight_server.store.notes import Notes
from factlight_server.text.safety import printable, whole_characters

_BY_MEANING = "ready to use; indexing by meaning"
_OFFERED_NOTE = "feed_offered"
_WIKIPEDIA_OFFER = "With a copy of Wikipedia, Factlight checks claims with nothing leaving this machine."
_OFFER = f"Factlight can tell readers when a claim has been checked before. That takes a download of {DOWNLOAD_MB} MB."


def run(options: argparse.Namespace) -> int:
    settings = read_settings()
    store = open_store(settings)
    curator = Curator(Library(store), _encoder)
    feeds = Feeds(settings, curator, Notes(store))
    if options.action == "add":
        return _add(curator, [file for path in options.paths for file in library_files(path)])
    if options.action == "wikipedia":
        return _update(feeds, [name_for(options.language, options.size)], settings, options.size)
    if options.action == "update":
        known = {name.lower().replace(" ", ""): url for name, url in KNOWN_FEEDS.items()}
        chosen = options.url and known.get(options.url.lower().replace(" ", ""), options.url)
        failed = _update(feeds, [chosen] if chosen else feeds.subscribed() or [settings.feed_url], settings)
        with _progress() as step:
            curator.index(None, lambda *done: step(_BY_MEANING, *done))
        return failed
    if options.action == "remove":
        _remove(curator.library, feeds, options.paths)
    elif options.action == "list":
        _list(curator.library, feeds)
    else:
        for hit in curator.search(whole_characters(options.claim)):
            about = " | ".join(str(part) for part in (hit.title, hit.url, hit.date) if part)
            print(line(about), line(hit.passage, 2), sep="\n")
    return 0


def offer_downloads(settings: Settings, store: Engine) -> None:
    """Once, at the first start. The server fetches them if a person says yes."""
    notes = Notes(store)
    feeds = Feeds(settings, Curator(Library(store), _encoder), notes)
    if settings.offline or notes.get(_OFFERED_NOTE):
        return
    if feeds.wikipedia().state == "offered" and has_extra("wikipedia"):
        sizes = [f"  {at}. {one.about}: up to {one.most_mb / 1000:g} GB" for at, one in enumerate(SIZES, 1)]
        print(_WIKIPEDIA_OFFER, *sizes, kiwix_catalogue.CREDIT, sep="\n", file=sys.stderr)
        answer = _asked(f"To fetch one, type its number and its language ({', '.join(LANGUAGES)}), such as 1 en:")
        if chosen := re.fullmatch(rf"([1-4])\W*({'|'.join(LANGUAGES)})?", answer):
            size = SIZES[int(chosen[1]) - 1].name
            feeds.subscribe(name_for(chosen[2] or "en", size), size)
        else:
            print("`factlight library wikipedia` fetches it, and so does a button on the home page.", file=sys.stderr)
    if not feeds.subscribed():
        print(_OFFER, CREDIT, sep="\n", file=sys.stderr)
        if _asked("Fetch it now, and keep it fresh? [y/N]") in ("y", "yes"):
            feeds.subscribe(settings.feed_url)
        else:
            print("`factlight library update` fetches it, and so does a button on the home page.", file=sys.stderr)
    notes.put(_OFFERED_NOTE, "yes")


def _asked(question: str) -> str:
    if not has_a_person():
        return ""
    print(question, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower()


def _add(curator: Curator, files: Sequence[Path]) -> int:
    """A file that cannot be read is reported and left as it was; the others still go in."""
    imports, refused = [], 0
    for file in files:
        try:
            with _progress() as step:
                name = whole_characters(str(file.resolve()))
                imports.append(curator.add(file, name, lambda *done: step("indexing", *done), with_files=True))
                curator.index(name, lambda *done: step(_BY_MEANING, *done))
        except InvalidInput as error:
            print(printable(f"factlight: {error}"), file=sys.stderr)
            refused += 1
        else:
            _tell_how_it_was_read(file.name, imports[-1])
    if any(one.removed for one in imports):
        _erase(curator.library)
    added, unchanged = sum(one.added for one in imports), sum(one.unchanged for one in imports)
    print(f"Documents added: {added}. Already there: {unchanged}. Files refused: {refused}.")
    return 2 if refused else 0


def _update(feeds: Feeds, urls: Sequence[str], settings: Settings, size: str = "") -> int:
    failed = False
    for url in map(whole_characters, urls):
        is_new = not feeds.has(url)
        try:
            feeds.subscribe(url, size)
            with _progress() as step:
                change = feeds.update(url, step)
        except InvalidInput as error:
            print(printable(f"factlight: {error}"), file=sys.stderr)
            failed = True
            if is_new:
                feeds.unsubscribe(url)
            continue
        if change:
            _tell_how_it_was_read(url, change)
            print(
                f"Documents added: {change.added}. Already there: {change.unchanged}. Removed: {change.removed}.",
                flush=True,
            )
        else:
            print(printable(f"{url} has not changed."))
        if url == settings.feed_url:
            print(CREDIT)
    return 2 if failed else 0


def _tell_how_it_was_read(name: str, added: LibraryImport) -> None:
    if added.notes:
        print(printable(whole_characters(f"{name}: {' '.join(added.notes)}")), file=sys.stderr)


def _list(library: Library, feeds: Feeds) -> None:
    files = library.files()
    listing = [
        f"{file.documents:7d}  {printable(file.name)}" + f" ({file.credit})" * bool(file.credit) for file in files
    ]
    print(
        "\n".join(listing)
        or "The library is empty. Fill it with `factlight library wikipedia`, `update` or `add PATH`."
    )
    for problem in filter(None, (file.problem for file in files)):
        print(printable(problem), file=sys.stderr)
    if offered := [str(one.name) for one in feeds.offers()]:
        print(f"`factlight library update NAME` adds a fact-checker's own feed: {', '.join(offered)}.", file=sys.stderr)
    for feed in (feed for feed in feeds.listed() if feed.state == "failed"):
        print(printable(f"{feed.url} was not updated: {feed.detail}"), file=sys.stderr)


def _remove(library: Library, feeds: Feeds, names: Sequence[str]) -> None:
    """Each is a path, or the name of an upload or a feed as it is listed."""
    names = list(map(whole_characters, names))
    roots = [Path(whole_characters(str(Path(name).resolve()))) for name in names]
    found = [
        file
        for file in library.files()
        if file.name.removeprefix(OWN_FEED) in names
        or file.name in names
        or any(map(Path(file.name).is_relative_to, roots))
    ]
    begun = [name for name in library.unfinished() if name in names or any(map(Path(name).is_relative_to, roots))]
    subscribed = set(filter(feeds.has, names))
    if not (found or begun or subscribed):
        raise InvalidInput("Nothing in the library came from there. See `factlight library list`.")
    for name in {*subscribed, *begun, *(file.name for file in found)}:
        feeds.forget(name)
    _erase(library)
    print(f"Documents removed: {sum(file.documents for file in found)}.")


def _erase(library: Library) -> None:
    if not library.erase_removed():
        print(NOT_ERASED_YET, file=sys.stderr)


@cache
def _encoder() -> TextModel:
    return asyncio.run(Models(read_settings()).load(ENCODER))


@contextmanager
def _progress() -> Iterator[OnStep]:
    bars: dict[str, tqdm[Never]] = {}

    def step(name: str, done: int, total: int) -> None:
        if not (done or total):
            return
        if name not in bars:
            for bar in bars.values():
                bar.close()
            unit = "B" if name in ("downloading", "checking") else " documents"
            bars[name] = tqdm(
                desc=name.capitalize(), total=total, initial=done, unit=unit, unit_scale=True, delay=2, mininterval=1
            )
        bars[name].update(done - bars[name].n)

    try:
        yield step
    finally:
        for bar in bars.values():
            bar.close()
