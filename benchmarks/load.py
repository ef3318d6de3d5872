"""A light HTTP client, since on a small machine the client's own work counts against the server."""

import json
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from typing import Any, TypeVar
from urllib.parse import urlsplit

import psutil

T = TypeVar("T")


def poster(url: str) -> Callable[[object], Any]:
    """Posts JSON, over one connection for each thread."""
    address, own = urlsplit(url), threading.local()

    def post(body: object) -> Any:
        # Servers close a connection that has been idle.
        if time.monotonic() - getattr(own, "used_at", -1e9) > 2:
            own.connection = HTTPConnection(address.netloc, timeout=300)
        own.connection.request("POST", address.path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        response = own.connection.getresponse()
        reply, own.used_at = response.read(), time.monotonic()
        assert response.status < 300, reply
        return json.loads(reply)

    return post


def per_second(work: Callable[[T], object], inputs: Sequence[T], clients: int) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(work, inputs))
    return len(inputs) / (time.perf_counter() - started)


def megabytes(pid: int) -> float:
    """Resident, with the process's children."""
    process = psutil.Process(pid)
    return sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 1e6
