"""A server's start, memory, cache, refusals, and screens beside jobs. Usage: one_server.py ARTICLES CLIPS"""

import base64
import gzip
import io
import json
import sys
import time
from pathlib import Path

import numpy as np
from common import fresh_product, milliseconds
from load import megabytes, poster
from PIL import Image
from support.product import Server, eventually, example

from factlight_export.video.datasets import read_clips
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import LLM

Body = dict[str, object]


def alone(server: Server, articles: list[Body]) -> None:
    post = poster(f"{server.url}/v1/checks")
    milliseconds(post, articles)
    print(f"Memory with the screen alone: {megabytes(server.process.pid):.0f} MB")
    print(f"A cached check: {np.median(milliseconds(post, articles)):.2f} ms")
    for times in (1, 10, 100):
        longer = [
            one | {"text": (f"{one['text']}\n\n" * 500)[: 4000 * times], "refresh": True} for one in articles[:40]
        ]
        taken = np.median(milliseconds(post, longer))
        print(f"{4000 * times:,} characters: {taken:.1f} ms, {megabytes(server.process.pid):.0f} MB")


def refusals(server: Server) -> None:
    picture = io.BytesIO()
    Image.new("1", (12_000, 12_000)).save(picture, "PNG")
    bomb = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    bodies = {
        "An oversized body": (b" " * 17_000_000, {}),
        "Deep nesting": (b'{"x":' + b"[" * 5_000_000, {}),
        "An image bomb": (json.dumps({"image": bomb}).encode(), {}),
        "A compression bomb": (gzip.compress(b" " * 500_000_000), {"Content-Encoding": "gzip"}),
    }
    for name, (body, headers) in bodies.items():
        started = time.perf_counter()
        status = server.http.post("/v1/checks", content=body, headers=headers).status_code
        print(f"{name}: {status} in {1000 * (time.perf_counter() - started):.0f} ms")


def beside_jobs(server: Server, articles: list[Body], clips: Path) -> None:
    post, fresh = poster(f"{server.url}/v1/checks"), [one | {"refresh": True} for one in articles]

    def as_readers_come(body: Body) -> float:
        time.sleep(0.03)
        return milliseconds(post, [body])[0]

    idle = list(map(as_readers_come, fresh))
    panels = [server.client.check(**example("bridge", depth="panel", refresh=True)) for _ in range(12)]
    eventually(lambda: server.client.get(panels[0]).panel, 300)
    videos = [server.client.check(title=clip.title, video=clip.files[0]) for clip in read_clips(clips)[:30]]
    eventually(lambda: server.client.get(videos[0]).footage, 300)
    busy = list(map(as_readers_come, fresh))
    assert server.client.get(panels[-1]).stage == "panel" and server.client.get(videos[-1]).stage == "video"
    for name, times in (("idle", idle), ("beside a panel and a video job", busy)):
        print(f"A screen, {name}: p50 {np.median(times):.1f} ms, p99 {np.quantile(times, 0.99):.1f} ms")
    print(f"Memory with every model loaded: {megabytes(server.process.pid):.0f} MB")


def main(file: Path, clips: Path) -> None:
    articles = [{"title": row.text("title"), "text": row.text("text"), "depth": "screen"} for row in read_rows(file)]
    with fresh_product() as product:
        product.serve().stop()
        started = time.perf_counter()
        server = product.serve(threads=0, llm="local", llm_model=LLM.base)
        server.client.check(**example("council-budget"))
        print(f"From a warm start to the first screen: {time.perf_counter() - started:.1f} s")
        alone(server, articles[:200])
        refusals(server)
        beside_jobs(server, articles[:200], clips)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
