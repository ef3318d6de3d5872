"""A service's rate limit. It counts by address or key, so all processes of an installation book in one place."""

import hashlib
import threading
import time
from collections.abc import Callable
from typing import Protocol

import msgspec


class SharedNotes(Protocol):
    def get(self, name: str) -> str | None: ...

    def change(self, name: str, how: Callable[[str], str]) -> None:
        """No other caller comes between the reading and the writing."""


class NotesInMemory:
    def __init__(self) -> None:
        self._notes: dict[str, str] = {}
        self._changing = threading.Lock()

    def get(self, name: str) -> str | None:
        return self._notes.get(name)

    def change(self, name: str, how: Callable[[str], str]) -> None:
        with self._changing:
            self._notes[name] = how(self._notes.get(name, ""))


class _Bookings(msgspec.Struct):
    starts: list[float] = []
    paused_until: float = 0


class Limit:
    def __init__(self, notes: SharedNotes, account: object, *, calls: int, per_seconds: float) -> None:
        """`account` is what the service counts under: a new key or contact starts afresh."""
        self._notes = notes
        self._name = f"limit:{hashlib.sha256(msgspec.json.encode(account)).hexdigest()[:16]}"
        self._calls, self._window = calls, per_seconds

    def book(self, patience: float) -> float | None:
        """The seconds until a call may start. None, and nothing is booked, if that is more than `patience`."""
        wait = 0.0

        def booking(bookings: _Bookings) -> None:
            nonlocal wait
            now = time.time()
            recent = bookings.starts = sorted(start for start in bookings.starts if start > now - self._window)
            free_at = recent[-self._calls] + self._window if len(recent) >= self._calls else now
            if (wait := max(now, free_at, bookings.paused_until) - now) < patience:
                recent.append(round(now + wait, 3))

        self._change(booking)
        return wait if wait < patience else None

    def pause(self, seconds: float) -> None:
        self._change(lambda bookings: setattr(bookings, "paused_until", time.time() + seconds))

    def _change(self, how: Callable[[_Bookings], None]) -> None:
        def rewritten(note: str) -> str:
            how(bookings := msgspec.json.decode(note or "{}", type=_Bookings))
            return msgspec.json.encode(bookings).decode()

        self._notes.change(self._name, rewritten)
