"""Downloads a copy of Wikipedia into the library. The one that it replaces stays until it is whole."""

import hashlib
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.extras import require_extra
from factlight_server.settings import Settings
from factlight_server.sources.download import discard, download
from factlight_server.sources.kiwix_catalogue import LANGUAGES, SIZES, hash_of, newest_copy
from factlight_server.store.archives import Archives

# With its language, the name of a downloaded copy in the library and among the feeds.
PREFIX = "wikipedia:"
_SPARE_BYTES = 200 * 2**20
_MOST_BYTES = 200 * 2**30


def name_for(language: str, size: str) -> str:
    require_extra("wikipedia", "A copy of Wikipedia", InvalidInput)
    for what, chosen, known in (("language", language, LANGUAGES), ("size", size, [one.name for one in SIZES])):
        if chosen not in known:
            raise InvalidInput(f"The {what} must be one of {', '.join(known)}.")
    return PREFIX + language


def fetch_copy(
    name: str, size: str, settings: Settings, archives: Archives, step: Callable[[str, int, int], object]
) -> str:
    """Gives the credit of the copy that is in the library now."""
    copy = newest_copy(settings.kiwix_url, name.removeprefix(PREFIX), size, offline=settings.offline)
    folder = _folder(settings, name)
    folder.mkdir(parents=True, exist_ok=True)
    file, part = folder / copy.file_name, folder / f"{copy.file_name}.part"
    if not file.exists() or archives.problem_of(name):
        for stale in set(folder.glob("*.part")) - {part}:
            discard(stale)
        needed, free = copy.size - (part.stat().st_size if part.exists() else 0), shutil.disk_usage(folder).free
        if needed + _SPARE_BYTES > free:
            raise InvalidInput(
                f"It needs {(needed + _SPARE_BYTES) / 1e9:.1f} GB, and {folder} has {free / 1e9:.1f} GB free"
            )
        expected = hash_of(copy, offline=settings.offline)
        download(copy.url, part, None, partial(step, "downloading"), offline=settings.offline, most_bytes=_MOST_BYTES)
        if _hash(part, step) != expected:
            discard(part)
            raise InvalidInput("The download is not what Kiwix published, and was deleted. Try again")
        part.replace(file)
        discard(part)
    try:
        credit = archives.add(name, file).credit
    except InvalidInput:
        file.unlink()
        raise
    for older in set(folder.iterdir()) - {file}:
        older.unlink()
    return credit


def delete_copy(name: str, settings: Settings) -> None:
    if name.removeprefix(PREFIX) in LANGUAGES:
        shutil.rmtree(_folder(settings, name), ignore_errors=True)


def _folder(settings: Settings, name: str) -> Path:
    return settings.home / "wikipedia" / name.removeprefix(PREFIX)


def _hash(file: Path, step: Callable[[str, int, int], object]) -> str:
    digest, size = hashlib.sha256(), file.stat().st_size
    with file.open("rb") as opened:
        while chunk := opened.read(2**24):
            digest.update(chunk)
            step("checking", opened.tell(), size)
    return digest.hexdigest()
