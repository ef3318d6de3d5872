"""`factlight library`."""

import argparse
import asyncio
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from tqdm import tqdm

from factlight_server.cli.render import line
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries, library_files
from factlight_server.models.catalog import ENCODER
from factlight_server.models.loader import Models
from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meaning
from factlight_server.settings import read_settings
from factlight_server.store.database import open_store
from factlight_server.store.erasure import NOT_ERASED_YET
from factlight_server.store.library import Library
from factlight_server.text.safety import printable, whole_characters


def run(options: argparse.Namespace) -> int:
    library = Library(open_store(read_settings()))
    if options.action == "add":
        return _add(library, options.paths)
    if options.action == "remove":
        _remove(library, options.paths)
    elif options.action == "list":
        listing = [f"{count:7d}  {printable(path)}" for path, count in library.files()]
        print("\n".join(listing) or "The library is empty. Fill it with `factlight library add PATH`.")
    else:
        claim = whole_characters(options.claim)
        for document in library.search(claim, *_embed([claim])):
            about = " | ".join(str(part) for part in (document.title, document.url, document.date) if part)
            print(line(about), line(document.matched or "", 2), sep="\n")
    return 0


def _add(library: Library, paths: list[Path]) -> int:
    """A file that cannot be read is reported and left as it was; the others still go in."""
    added = unchanged = refused = 0
    had_files = not library.is_empty()
    for file in [file for path in paths for file in library_files(path)]:
        try:
            documents = library_entries(file)
        except InvalidInput as error:
            print(printable(f"factlight: {error}"), file=sys.stderr)
            refused += 1
            continue
        if library.add(str(file.resolve()), documents, _embed):
            added += len(documents)
        else:
            unchanged += len(documents)
    if added and had_files:
        _erase(library)
    print(f"Documents added: {added}. Already there: {unchanged}. Files refused: {refused}.")
    return 2 if refused else 0


def _remove(library: Library, paths: list[Path]) -> None:
    roots = [Path(whole_characters(str(path.resolve()))) for path in paths]
    found = [(file, count) for file, count in library.files() if any(map(Path(file).is_relative_to, roots))]
    if not found:
        raise InvalidInput("Nothing in the library came from there. See `factlight library list`.")
    for file, _ in found:
        library.remove(file)
    _erase(library)
    print(f"Documents removed: {sum(count for _, count in found)}.")


def _erase(library: Library) -> None:
    if not library.erase_removed():
        print(NOT_ERASED_YET, file=sys.stderr)


@cache
def _encoder() -> TextModel:
    return asyncio.run(Models(read_settings()).load(ENCODER))


def _embed(texts: Sequence[str]) -> Iterator[Floats]:
    for text in tqdm(texts, "Indexing", unit=" passages", delay=3, mininterval=1):
        yield meaning(_encoder().run(text))
