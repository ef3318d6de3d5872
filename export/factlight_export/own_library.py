"""A library that exists only while something is measured or fitted."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine

from factlight_server.models.catalog import ENCODER
from factlight_server.models.loader import Models
from factlight_server.service.curator import Curator
from factlight_server.settings import Settings
from factlight_server.store.database import open_database
from factlight_server.store.library import Library


@contextmanager
def library_of(files: Sequence[Path], settings: Settings) -> Iterator[Engine]:
    """A database with these files and nothing else. The operator's own is not touched."""
    encoder = asyncio.run(Models(settings).load(ENCODER))
    with TemporaryDirectory() as home:
        store = open_database(Path(home))
        try:
            curator = Curator(Library(store), lambda: encoder)
            for file in files:
                curator.add(file, str(file), lambda *_: None, with_files=True)
            curator.index(None, lambda *_: None)
            yield store
        finally:
            store.dispose()
