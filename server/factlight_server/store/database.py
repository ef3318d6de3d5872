"""Opens the database and brings it up to date."""

import asyncio
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Select,
    create_engine,
    event,
    func,
    make_url,
    select,
    tuple_,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from factlight_server.errors import InvalidInput, UserError, is_full_disk
from factlight_server.settings import Settings

T = TypeVar("T")

# What a database that is down, restarting or full raises.
OUTAGE = (OperationalError, PoolTimeout)
BUSY_SECONDS = 30
_CONNECT_SECONDS = 5
_PAGE_ROWS = 100
# WAL lets `check` and `library` work beside a running server. Deleted text is overwritten.
_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON")


def open_store(settings: Settings) -> Engine:
    return open_database(settings.home, settings.database_url)


def open_database(home: Path, url: str | None = None) -> Engine:
    """SQLite in `home`, unless `url` names a PostgreSQL database."""
    file = home / "factlight.sqlite"
    engine = _postgresql(url) if url else _sqlite(file)
    name, setting = (engine.url, "FACTLIGHT_DATABASE_URL") if url else (file, "FACTLIGHT_HOME")
    config = Config()
    config.set_main_option("script_location", "factlight_server.store:migrations")
    try:
        # It holds what people have read.
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "migration.lock"), engine.begin() as connection:
            if url:
                lock(connection, "migration")
            else:
                # The driver would commit each CREATE by itself, and an interrupted migration would be half done.
                connection.exec_driver_sql("BEGIN")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError as error:
        raise UserError(f"{name} was written by a newer Factlight. Upgrade to use it.") from error
    except (OSError, DatabaseError) as error:
        cause = "the disk may be full" if is_full_disk(error) else str(getattr(error, "orig", error)).partition("\n")[0]
        raise UserError(f"{name} cannot be opened: {cause}. See {setting}.") from error
    return engine


def jobs_address(settings: Settings) -> str:
    """Where the job engine keeps its tables. In SQLite that is a file of its own, which has its own writer."""
    if settings.database_url:
        return _postgresql_address(settings.database_url).render_as_string(hide_password=False)
    return f"sqlite:///{settings.home / 'jobs.sqlite'}"


def is_sqlite(database: Engine | Connection) -> bool:
    return database.dialect.name == "sqlite"


def lock(connection: Connection, name: str) -> None:
    """Until the transaction ends. SQLite needs none, since it has one writer at a time."""
    if not is_sqlite(connection):
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


async def look_up(engine: Engine, read: Callable[[], T]) -> T:
    """A read by key. SQLite never makes one wait, and answers sooner than a thread wakes."""
    return read() if is_sqlite(engine) else await asyncio.to_thread(read)


def in_pages(
    engine: Engine, query: Select[*tuple[Any, ...]], order: Sequence[ColumnElement[Any]], *, descending: bool = False
) -> Iterator[Any]:
    """The query's rows, read a few at a time. A slow consumer must not keep a transaction open."""
    keys = [column.label(f"key{at}") for at, column in enumerate(order)]
    page = query.add_columns(*keys).order_by(*(column.desc() if descending else column for column in order))
    rest = page
    while True:
        with engine.connect() as connection:
            rows = connection.execute(rest.limit(_PAGE_ROWS)).all()
        yield from rows
        if len(rows) < _PAGE_ROWS:
            return
        last = tuple(rows[-1][-len(order) :])
        rest = page.where(tuple_(*order) < last if descending else tuple_(*order) > last)


def _sqlite(file: Path) -> Engine:
    url = URL.create("sqlite", database=str(file))
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, hide_parameters=True, max_overflow=-1)
    event.listen(engine, "connect", _configure)
    return engine


def _postgresql(url: str) -> Engine:
    options = {"connect_timeout": _CONNECT_SECONDS}
    return create_engine(_postgresql_address(url), connect_args=options, hide_parameters=True, pool_pre_ping=True)


def _postgresql_address(url: str) -> URL:
    try:
        return make_url(url).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError) as error:
        raise InvalidInput("FACTLIGHT_DATABASE_URL must be like postgresql://user:password@host/name") from error


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
