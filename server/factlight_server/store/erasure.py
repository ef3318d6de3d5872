"""Deleting so that the text leaves the disk, even a full one, and without holding up other writers."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, Engine

from factlight_server.errors import is_full_disk
from factlight_server.store.database import BUSY_SECONDS, OUTAGE, is_sqlite

T = TypeVar("T")

NOT_ERASED_YET = (
    "The text is out of the database, but still in its files, because another program is reading them or the disk is "
    "full. It is overwritten when that has passed."
)
_RESERVE_BYTES = 8 * 2**20
# Writers wait for as long as an erasure waits for readers.
_WAIT_FOR_READERS_MS = 150


def keep_reserve(engine: Engine) -> None:
    """SQLite needs free space to delete. This file holds some back."""
    if is_sqlite(engine) and not (file := _reserve(engine)).exists():
        size = min(_RESERVE_BYTES, shutil.disk_usage(file.parent).total // 8)
        if shutil.disk_usage(file.parent).free > 2 * size:
            with suppress(OSError):
                file.write_bytes(bytes(size))


def delete_rows(engine: Engine, deletion: Callable[[Connection], T]) -> T:
    try:
        with engine.begin() as connection:
            return deletion(connection)
    except OUTAGE as error:
        if not (is_sqlite(engine) and is_full_disk(error)):
            raise
    _reserve(engine).unlink(missing_ok=True)
    erase_deleted(engine)
    with engine.begin() as connection:
        return deletion(connection)


def erase_deleted(engine: Engine) -> bool:
    """Empties SQLite's log, which still holds the pages as they were. False if that cannot be done now."""
    if not is_sqlite(engine):
        return True
    with suppress(*OUTAGE), engine.connect() as connection:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={_WAIT_FOR_READERS_MS}")
        try:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={1000 * BUSY_SECONDS}")
    return False


def _reserve(engine: Engine) -> Path:
    return Path(f"{engine.url.database}.reserve")
