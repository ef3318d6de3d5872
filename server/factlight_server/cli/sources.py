"""`factlight sources`."""

import argparse
import asyncio
import sys
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from factlight_server.cli.render import line, outlet
from factlight_server.errors import InvalidInput, UserError
from factlight_server.inputs.files.ratings import CRED1, PERENNIAL, read_ratings
from factlight_server.settings import Settings, read_settings
from factlight_server.sources.outlets.ratings import OVERRIDES, STARTER, STARTER_ENTRIES, Entry, source_of
from factlight_server.sources.outlets.urls import place_of
from factlight_server.sources.search.contact import CONTACT_NOTE, user_agent, valid_contact
from factlight_server.store.database import open_store
from factlight_server.store.notes import Notes
from factlight_server.store.ratings import Ratings
from factlight_server.text.dates import read_date

_SHOWN_SKIPS = 5
_DOWNLOAD_SECONDS = 60
# The day on which the one published export was made.
_PERENNIAL_DATE = date(2021, 3, 17)


def run(options: argparse.Namespace) -> int:
    settings = read_settings()
    ratings = Ratings(store := open_store(settings))
    today = datetime.now(UTC).date()
    if options.action == "import":
        if options.name and len(options.files) > 1:
            raise InvalidInput("--name takes one file, since a list replaces any other of its name.")
        for file in options.files:
            _import(ratings, file, options.name, read_date(options.date) if options.date else today)
    elif options.action == "contact":
        _contact(Notes(store), settings, options.address)
    elif options.action == "update":
        return _update(ratings, settings, today)
    elif options.action == "list":
        for origin, count, day in [(STARTER, len(STARTER_ENTRIES), STARTER_ENTRIES[0].date), *ratings.lists()]:
            print(line(f"{count:7d}  {day}  {origin}"))
    elif options.action == "remove":
        if not ratings.replace_list(options.name, []):
            raise InvalidInput(f"No imported list is named {options.name!r}. See `factlight sources list`.")
    else:
        host, path = place_of(options.address)
        if "." not in host:
            raise InvalidInput(f"{options.address!r} is not an address such as news.example/opinion.")
        if options.action == "override":
            entries = [] if options.rating == "none" else [Entry(OVERRIDES, host, path, options.rating, today)]
            ratings.override(host, path, entries)
        if source := source_of(options.address, ratings.of_hosts):
            print(line(outlet(source)))
    return 0


def _contact(notes: Notes, settings: Settings, address: str | None) -> None:
    if address is not None:
        notes.put(CONTACT_NOTE, "" if address.lower() == "none" else valid_contact(address))
    if settings.contact:
        print(line(f"Sources are given {settings.contact}, from FACTLIGHT_CONTACT."))
    else:
        print(f"Sources are given {notes.get(CONTACT_NOTE) or 'no contact'}.")


def _import(ratings: Ratings, file: Path, name: str | None, day: date) -> None:
    entries, skipped = read_ratings(file, name, day)
    if not entries:
        raise InvalidInput(f"Nothing was imported. {skipped[0]}")
    if entries[0].origin in (STARTER, OVERRIDES):
        raise InvalidInput(f"The name {entries[0].origin!r} is taken. Choose another --name.")
    before = ratings.replace_list(entries[0].origin, entries)
    for reason in skipped[:_SHOWN_SKIPS]:
        print(line(f"Left out: {reason}"), file=sys.stderr)
    replaced = f", in place of {before}" if before else ""
    print(line(f"{entries[0].origin}: {len(entries)} ratings{replaced}. Rows left out: {len(skipped)}."))


def _update(ratings: Ratings, settings: Settings, today: date) -> int:
    """A list that cannot be had stays as it was."""
    if settings.offline:
        raise UserError("Nothing was downloaded because FACTLIGHT_OFFLINE is set. Use `factlight sources import`.")
    failed = False
    for name, url, day in ((CRED1, settings.cred1_url, today), (PERENNIAL, settings.perennial_url, _PERENNIAL_DATE)):
        with TemporaryDirectory() as folder:
            try:
                (file := Path(folder, "download.csv")).write_bytes(asyncio.run(_download(settings, url)))
                _import(ratings, file, name, day)
            except (httpx.HTTPError, TimeoutError, InvalidInput) as error:
                cause = str(error).partition("\n")[0] or "no answer in time"
                print(line(f"factlight: {name} was not updated: {cause}"), file=sys.stderr)
                failed = True
    return int(failed)


async def _download(settings: Settings, url: str) -> bytes:
    headers = {"User-Agent": user_agent(settings.contact)}
    async with asyncio.timeout(_DOWNLOAD_SECONDS), httpx.AsyncClient(headers=headers, timeout=None) as http:
        return (await http.get(url, follow_redirects=True)).raise_for_status().content
