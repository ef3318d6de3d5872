"""Follows running checks for those who wait. One query looks at them all, since any process may change one."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from factlight import Check
from factlight_server.errors import TooMany
from factlight_server.store.checks import Checks

log = logging.getLogger(__name__)

_MOST_PER_KEY = 200
_MOST = 1000
_RETRY_SECONDS = 5
_POLL_SECONDS = 0.1
# Proxies and browsers drop a silent stream, and clients check their deadlines when bytes arrive.
_REPEAT_SECONDS = 1


@dataclass
class _Watched:
    # None once it is deleted.
    check: Check | None = None
    # None until it has been read.
    saves: int | None = None
    watchers: set[asyncio.Event] = field(default_factory=set)


class Watches:
    def __init__(self, checks: Checks, stopping: asyncio.Event, idle_seconds: float = 600) -> None:
        self._checks = checks
        self._stopping = stopping
        self._idle_seconds = idle_seconds
        self._watched: dict[str, _Watched] = {}
        self._open: Counter[str] = Counter()
        self._polling: asyncio.Task[None] | None = None

    def require_room(self, owner: str) -> None:
        if not self._has_room(owner):
            message = f"At most {_MOST_PER_KEY} event streams may be open for a key, and {_MOST:,} in all."
            raise TooMany(message, "too_many_streams", _RETRY_SECONDS)

    async def watch(self, check_id: str, owner: str) -> AsyncIterator[Check | None]:
        """The check at each change and each second, until it has finished, is gone, or has long been idle."""
        if not self._has_room(owner):
            return
        watched, changed = self._watched.setdefault(check_id, _Watched()), asyncio.Event()
        watched.watchers.add(changed)
        self._open[owner] += 1
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            idle_at = time.monotonic() + self._idle_seconds
            while not self._stopping.is_set() and time.monotonic() < idle_at:
                changed.clear()
                if watched.saves is not None:
                    yield (check := watched.check)
                    if check is None or check.status != "running":
                        return
                with suppress(TimeoutError):
                    async with asyncio.timeout(_REPEAT_SECONDS):
                        await changed.wait()
                    idle_at = time.monotonic() + self._idle_seconds
        finally:
            self._open[owner] -= 1
            watched.watchers.remove(changed)
            if not watched.watchers:
                del self._watched[check_id]

    def _has_room(self, owner: str) -> bool:
        return self._open[owner] < _MOST_PER_KEY and self._open.total() < _MOST

    async def _poll(self) -> None:
        while watched := dict(self._watched):
            try:
                changes = await asyncio.to_thread(self._changes, {id_: one.saves for id_, one in watched.items()})
            except Exception:
                log.exception("The watched checks could not be read")
                await asyncio.sleep(_REPEAT_SECONDS)
                continue
            for check_id, change in changes.items():
                watched[check_id].saves, watched[check_id].check = change
                for watcher in watched[check_id].watchers:
                    watcher.set()
            await asyncio.sleep(_POLL_SECONDS)

    def _changes(self, known: dict[str, int | None]) -> dict[str, tuple[int, Check | None]]:
        now = dict.fromkeys(known, -1) | self._checks.saves(known)
        return {id_: (saves, self._checks.get(id_)) for id_, saves in now.items() if saves != known[id_]}
