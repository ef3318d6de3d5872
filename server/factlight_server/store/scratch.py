"""Folders for a file while it is read. One that a killed process has left is cleared by the next sweep."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_FOLDER = "scratch"


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    folder = home / _FOLDER / secrets.token_hex(8)
    with _lock_of(folder):
        folder.mkdir()
        try:
            yield folder
        finally:
            _remove(folder)


def sweep_scratch(home: Path) -> None:
    for folder in (home / _FOLDER).glob("*/"):
        with suppress(Timeout), _lock_of(folder):
            _remove(folder)


def _lock_of(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
