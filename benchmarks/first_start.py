"""From a fresh clone with empty caches to the first screen and evidence verdict. Usage: first_start.py [COMMIT...]

It runs `scripts/run` on each commit, or the last one, and counts the bytes that the machine receives meanwhile.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from common import Product  # noqa: F401  (It puts the tests' helpers on the path.)
from support.databases import free_port
from support.product import ROOT, example

from factlight import Client


def received_megabytes() -> float:
    return sum(one.bytes_recv for name, one in psutil.net_io_counters(pernic=True).items() if name != "lo") / 1e6


def watch_memory(server: psutil.Popen, totals: list[int]) -> None:
    while server.poll() is None:
        with suppress(psutil.Error):
            totals.append(sum(one.memory_info().rss for one in (server, *server.children(recursive=True))))
        time.sleep(0.5)


def main(folder: Path, commit: str) -> None:
    subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
    subprocess.run(["git", "-C", folder / "clone", "checkout", "--quiet", commit], check=True)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("FACTLIGHT_", "PYTHON"))}
    empty = {name: str(folder / name) for name in ("FACTLIGHT_HOME", "HF_HOME", "PIP_CACHE_DIR", "npm_config_cache")}
    port, totals, started, before = free_port(), [0], time.perf_counter(), received_megabytes()
    server = psutil.Popen(
        [folder / "clone/scripts/run", "serve", "--port", str(port)],
        env=inherited | empty | {"FACTLIGHT_OFFLINE": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    )
    threading.Thread(target=watch_memory, args=(server, totals), daemon=True).start()

    def note(what: str) -> None:
        seconds, megabytes = time.perf_counter() - started, received_megabytes() - before
        print(f"{commit}. {what}: {seconds:.0f} s, {megabytes:.0f} MB received, {max(totals) / 1e6:.0f} MB of memory")

    try:
        assert b"serving" in server.stdout.readline()
        with Client(f"http://127.0.0.1:{port}", retries=5) as client:
            note(f"The first screen ({client.check(**example('council-budget', depth='screen')).verdict})")
            check = client.wait(client.check(**example("bridge", depth="evidence")))
            note(f"The first evidence verdict ({check.verdict})")
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    for commit in sys.argv[1:] or ["HEAD"]:
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            main(Path(name), commit)
