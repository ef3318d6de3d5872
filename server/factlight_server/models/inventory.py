"""`files.json`: what a model folder held when it was made, so that damage is noticed before the model is used."""

import zlib
from functools import cache, partial
from pathlib import Path

import msgspec

from factlight_server.errors import InvalidInput
from factlight_server.models.manifest import MANIFEST_FILE, read_manifest

_FILE = "files.json"


class _Entry(msgspec.Struct):
    size: int
    modified_ns: int
    crc32: int


def write_inventory(folder: Path) -> None:
    """People may edit the manifest, so it is left out."""
    entries = {
        file.name: _Entry(stat.st_size, stat.st_mtime_ns, _checksum(file, stat.st_mtime_ns))
        for file in sorted(folder.iterdir())
        if file.is_file() and file.name not in (_FILE, MANIFEST_FILE) and (stat := file.stat())
    }
    (folder / _FILE).write_bytes(msgspec.json.encode(entries))


def damage_in(folder: Path) -> str | None:
    """The name of a file that is not as it was. A folder with no inventory has only its manifest checked."""
    try:
        read_manifest(folder)
    except InvalidInput as error:
        # One of a newer format is whole.
        return MANIFEST_FILE if error.__cause__ else None
    try:
        entries = msgspec.json.decode((folder / _FILE).read_bytes(), type=dict[str, _Entry])
    except FileNotFoundError:
        return None
    except (OSError, msgspec.DecodeError):
        return _FILE
    return next((name for name, entry in entries.items() if not _is_intact(folder / name, entry)), None)


def _is_intact(file: Path, entry: _Entry) -> bool:
    """A file is read only if it has been written to, or copied."""
    try:
        stat = file.stat()
        return stat.st_size == entry.size and (
            stat.st_mtime_ns == entry.modified_ns or _checksum(file, stat.st_mtime_ns) == entry.crc32
        )
    except OSError:
        return False


@cache
def _checksum(file: Path, _modified_ns: int) -> int:
    checksum = 0
    with file.open("rb") as opened:
        for chunk in iter(partial(opened.read, 2**22), b""):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
