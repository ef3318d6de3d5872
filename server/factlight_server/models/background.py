"""Threads for the models of later stages, which give way to screens."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Given = TypeVar("Given")
Arguments = TypeVarTuple("Arguments")

_NICENESS = 10


def _give_way() -> None:
    # Only Linux gives each thread a priority of its own. onnxruntime's threads take that of the one that loads a model.
    if sys.platform == "linux":
        os.nice(_NICENESS)


_threads = ThreadPoolExecutor(8, "background", _give_way)


async def in_background(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, work, *arguments)


class SideBySide:
    """Spreads work over the cores. Its threads take the priority of the background thread that starts them."""

    def __init__(self, threads: int = 0) -> None:
        self._threads = ThreadPoolExecutor(threads or os.cpu_count(), "side-by-side")

    def map(self, work: Callable[[Given], T], inputs: Iterable[Given]) -> list[T]:
        """`work` must not call this again, or it would wait for its own thread."""
        return list(self._threads.map(work, inputs))
