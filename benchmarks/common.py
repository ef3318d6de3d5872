"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import TypeVar

from factlight_server.settings import read_settings

T = TypeVar("T")


@contextmanager
def running_server() -> Iterator[str]:
    """The URL of a server with an empty data folder. Its models are built first, so no build is timed."""
    factlight = [sys.executable, "-c", "import sys, factlight_server.cli as cli; sys.exit(cli.main())"]
    subprocess.run([*factlight, "build", "screen", "encoder", "stance"], check=True)
    with TemporaryDirectory() as home:
        models = str(read_settings().models_folder)
        settings = {"FACTLIGHT_HOME": home, "FACTLIGHT_MODELS": models, "FACTLIGHT_OFFLINE": "1"}
        command = [*factlight, "serve", "--port", "0"]
        with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()


def milliseconds(work: Callable[[T], object], inputs: Sequence[T]) -> list[float]:
    taken = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        taken.append(1000 * (time.perf_counter() - started))
    return taken
