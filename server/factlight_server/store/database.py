"""Opens the database and brings it up to date."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError

from factlight_server.errors import UserError

_BUSY_SECONDS = 30
# WAL lets `check` and `library` work beside a running server. Deleted text is overwritten.
_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON")


def open_database(home: Path) -> Engine:
    file = home / "factlight.sqlite"
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": _BUSY_SECONDS},
        hide_parameters=True,
    )
    event.listen(engine, "connect", _configure)
    config = Config()
    config.set_main_option("script_location", "factlight_server.store:migrations")
    try:
        # It holds what people have read.
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "migration.lock"), engine.begin() as connection:
            # The driver would commit each CREATE by itself, and an interrupted migration would be half done.
            connection.exec_driver_sql("BEGIN")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except CommandError as error:
        raise UserError(f"{file} was written by a newer Factlight. Upgrade to use it.") from error
    except (OSError, DatabaseError) as error:
        raise UserError(f"{file} cannot be opened: {getattr(error, 'orig', error)}. See FACTLIGHT_HOME.") from error
    return engine


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
