"""What 100,000 fact checks cost: the first import, a daily update, and the time that they add to a screen.

The feed is made of FACT_CHECKS, each many times with a few words changed. POSTS are the texts that are screened.
"""

import argparse
import asyncio
import json
import os
import random
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

from factlight import CheckRequest
from factlight_server.check.cascade import Cascade
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.settings import read_settings
from factlight_server.store.database import open_store

A_DAYS_CHECKS = 300


def write_feed(path: Path, rows: Sequence[Row], count: int) -> None:
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write('{"@type": "DataFeed", "dataFeedElement": [')
        for number in range(count):
            row = rows[number % len(rows)]
            words = row.text("claim").split()
            for at in chance.sample(range(len(words)), len(words) // 3):
                words[at] = chance.choice(chance.choice(rows).text("claim").split())
            review = {
                "@type": "ClaimReview",
                "url": f"https://snopes.com/{number}",
                "name": row.text("title"),
                "claimReviewed": " ".join(words),
                "reviewRating": {"alternateName": row.text("rating")},
                "itemReviewed": {"appearance": [{"url": f"https://posts.example/{number}"}]},
            }
            file.write("," * bool(number) + json.dumps({"item": [review]}))
        file.write("]}")


def update(name: str, url: str) -> None:
    began = time.perf_counter()
    with subprocess.Popen(["factlight", "library", "update", url], stdout=subprocess.PIPE, text=True) as running:
        assert "Documents added" in running.stdout.readline()
        print(f"{name}: usable after {time.perf_counter() - began:.0f} s", flush=True)
    assert running.returncode == 0
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{name}: {time.perf_counter() - began:.0f} s, and at most {peak:.0f} MB so far", flush=True)


async def screen(name: str, posts: Sequence[Row]) -> None:
    settings, times = read_settings(), []
    cascade = Cascade(settings, open_store(settings))
    for post in posts:
        began = time.perf_counter()
        await cascade.run(CheckRequest(title=post.text("title"), text=post.text("title"), depth="screen"))
        times.append(1000 * (time.perf_counter() - began))
    await cascade.close()
    later = times[1:]
    print(f"{name}: first {times[0]:.0f} ms, median {median(later):.0f} ms, p95 {quantiles(later, n=20)[-1]:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fact_checks", type=Path)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--home", help="an empty folder that keeps the library")
    options = parser.parse_args()
    rows, posts = read_rows(options.fact_checks, aliases={}), read_rows(options.posts)[:200]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FACTLIGHT_HOME"] = options.home or folder
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name, count in (("First import", options.count), ("Daily update", options.count + A_DAYS_CHECKS)):
            write_feed(Path(folder, "feed.json"), rows, count)
            update(name, f"http://127.0.0.1:{server.server_port}/feed.json")
        asyncio.run(screen("A screen with the library", posts))
        os.environ["FACTLIGHT_HOME"] = f"{folder}/empty"
        asyncio.run(screen("A screen without it", posts))


if __name__ == "__main__":
    main()
