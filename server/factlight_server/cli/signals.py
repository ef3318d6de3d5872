"""The life of a server or a worker."""

import asyncio
import signal
from collections.abc import Awaitable
from contextlib import suppress

from uvicorn.loops.auto import auto_loop_factory


def until_signalled(work: Awaitable[None]) -> None:
    """Either signal takes the orderly way out, which ends builds and hands jobs back."""

    async def main() -> None:
        task = asyncio.current_task()
        assert task
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: task.get_loop().call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            await work

    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(main())
