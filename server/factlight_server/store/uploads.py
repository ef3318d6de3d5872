"""Uploaded videos, each kept for a day under its owner and the hash of its bytes."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import AsyncIterable, Collection
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import examine

_KEPT_SECONDS = 24 * 3600


class Uploads:
    def __init__(self, home: Path) -> None:
        self._folder = home / "uploads"

    async def add(self, chunks: AsyncIterable[bytes], owner: str) -> str:
        """The video's id. A file that is no video is refused, and not kept."""
        self._folder.mkdir(exist_ok=True)
        partial, digest = self._folder / f"{secrets.token_hex(8)}.partial", hashlib.sha256()

        def take(file: BinaryIO, chunk: bytes) -> None:
            digest.update(chunk)
            file.write(chunk)

        try:
            with partial.open("wb") as file:
                async for chunk in chunks:
                    await asyncio.to_thread(take, file, chunk)
            await asyncio.to_thread(examine, partial)
            partial.replace(self._place(digest.hexdigest(), owner))
        finally:
            partial.unlink(missing_ok=True)
        return digest.hexdigest()

    def file(self, video_id: str, owner: str) -> Path:
        """Another key's upload looks just like one that does not exist."""
        if not (file := self._place(video_id, owner)).is_file():
            raise InvalidInput("There is no uploaded video with this id. An upload is kept for a day; send it again.")
        return file

    def remove(self, file: str) -> None:
        (self._folder / Path(file).name).unlink(missing_ok=True)

    def sweep(self, in_use: Collection[str]) -> None:
        for file in self._folder.glob("*"):
            with suppress(FileNotFoundError):
                if str(file) not in in_use and file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()

    def _place(self, video_id: str, owner: str) -> Path:
        return self._folder / (f"{owner}-{video_id}" if owner else video_id)
