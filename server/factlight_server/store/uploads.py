"""Uploaded videos, each kept for a day under the hash of its bytes."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import AsyncIterable, Collection
from contextlib import suppress
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.video.decoding import examine

_KEPT_SECONDS = 24 * 3600


class Uploads:
    def __init__(self, home: Path) -> None:
        self._folder = home / "uploads"

    async def add(self, chunks: AsyncIterable[bytes]) -> str:
        """The video's id. A file that is no video is refused, and not kept."""
        self._folder.mkdir(exist_ok=True)
        partial, digest = self._folder / f"{secrets.token_hex(8)}.partial", hashlib.sha256()
        try:
            with partial.open("wb") as file:
                async for chunk in chunks:
                    digest.update(chunk)
                    await asyncio.to_thread(file.write, chunk)
            await asyncio.to_thread(examine, partial)
            partial.replace(self._folder / digest.hexdigest())
        finally:
            partial.unlink(missing_ok=True)
        return digest.hexdigest()

    def file(self, video_id: str) -> Path:
        if not (file := self._folder / video_id).is_file():
            raise InvalidInput("There is no uploaded video with this id. An upload is kept for a day; send it again.")
        return file

    def remove(self, file: str) -> None:
        (self._folder / Path(file).name).unlink(missing_ok=True)

    def sweep(self, in_use: Collection[str]) -> None:
        for file in self._folder.glob("*"):
            with suppress(FileNotFoundError):
                if str(file) not in in_use and file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()
