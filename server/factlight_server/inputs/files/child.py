"""Parses a file in a process of its own, which is ended if it takes too much memory or time."""

import atexit
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Timer
from typing import Any, TypeVar

from factlight_server.errors import InvalidInput

T = TypeVar("T")

MOST_SECONDS = 60
_MOST_BYTES = 2**30
# Starting one takes longer than reading most files. Each ends when its parent does.
_idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()


def in_child(parse: Callable[..., T], *arguments: object, seconds: float = MOST_SECONDS) -> T:
    """Raises what `parse` raises as InvalidInput, or that error if a limit is passed."""
    try:
        child = _idle.get_nowait()
    except Empty:
        child = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin and child.stdout
    (timer := Timer(seconds, child.kill)).start()
    try:
        pickle.dump((parse, arguments), child.stdin)
        child.stdin.flush()
        outcome: T | InvalidInput = pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        with suppress(OSError), child:
            child.kill()
        raise InvalidInput(f"takes more than {seconds:g} s or {_MOST_BYTES // 2**30} GB to read") from error
    finally:
        timer.cancel()
    _idle.put(child)
    if isinstance(outcome, InvalidInput):
        raise outcome
    return outcome


@atexit.register
def _end_idle() -> None:
    while not _idle.empty():
        with _idle.get() as child:
            child.kill()


def _serve() -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to end this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, MemoryError, BrokenPipeError):
        while True:
            parse, arguments = pickle.load(sys.stdin.buffer)
            outcome: Any
            try:
                outcome = parse(*arguments)
            except InvalidInput as error:
                outcome = InvalidInput(str(error))
            pickle.dump(outcome, answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
