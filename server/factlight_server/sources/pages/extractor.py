"""Parses pages in processes of their own, where a hostile one can be stopped and holds up nothing else."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import anyio
import anyio.to_process

from factlight_server.errors import InvalidInput

T = TypeVar("T")
Content = TypeVar("Content")

_PROCESSES = 2
_NICENESS = 10


class Extractor:
    def __init__(self, seconds: float = 15) -> None:
        self._seconds = seconds
        self._places = asyncio.Semaphore(_PROCESSES)

    async def run(self, parse: Callable[[Content], T], content: Content) -> T:
        try:
            async with self._places, asyncio.timeout(self._seconds):
                return await anyio.to_process.run_sync(_in_process, parse, content, cancellable=True)
        except (TimeoutError, anyio.BrokenWorkerProcess) as error:
            raise InvalidInput(f"The page could not be read in {self._seconds:g} s. Send its text instead.") from error


def _in_process(parse: Callable[[Content], T], content: Content) -> T:
    _settle_in()
    return parse(content)


@cache
def _settle_in() -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to end this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
