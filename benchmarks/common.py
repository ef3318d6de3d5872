"""What the benchmarks share. They start the product with the tests' own helpers."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from factlight_server.settings import read_settings

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.product import Product, Server

T = TypeVar("T")


@contextmanager
def fresh_product() -> Iterator[Product]:
    """With an empty data folder. Its models are built first, so no build is timed."""
    subprocess.run(
        ["factlight", "build", "screen", "encoder", "sentences", "names", "ranker", "stance"],
        check=True,
        stderr=subprocess.DEVNULL,
    )
    with TemporaryDirectory() as home, Product(Path(home), read_settings().models_folder, forks=False) as product:
        yield product


@contextmanager
def serving(*options: str, **settings: object) -> Iterator[Server]:
    with fresh_product() as product:
        yield product.serve(*options, **{"threads": 0} | settings)


@contextmanager
def running_server() -> Iterator[str]:
    with serving() as server:
        yield server.url


def milliseconds(work: Callable[[T], object], inputs: Sequence[T]) -> list[float]:
    taken = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        taken.append(1000 * (time.perf_counter() - started))
    return taken
