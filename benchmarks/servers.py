"""The screen against other ways to serve its weights, in one run. Usage: servers.py ARTICLES PEERS PLOT [EARLIER]

PEERS is a folder made by peers/setup, and EARLIER the `factlight` command of another release. The peers read as many
tokens as the screen does, and no server may reuse a result.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from common import milliseconds, serving
from load import megabytes, per_second, poster
from matplotlib.figure import Figure
from support.databases import free_port
from transformers import pipeline

from factlight_export.onnx_models.trained import load_trained
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import SCREEN
from factlight_server.models.manifest import read_manifest
from factlight_server.models.session import TextModel
from factlight_server.models.shipped import SHIPPED_WEIGHTS
from factlight_server.settings import read_settings
from factlight_server.stages.screen.text import screen_input

TOKENS = read_manifest(SHIPPED_WEIGHTS / "screen").max_tokens
WARM_UP, BLOCK, BLOCKS, CLIENTS = 10, 20, 6, (1, 8, 64)
Work = Callable[[str], object]


@contextmanager
def peer(command: list[str | Path], url: str, body: Callable[[str], object]) -> Iterator[tuple[Work, int]]:
    quiet = {"DO_NOT_TRACK": "1", "INFINITY_ANONYMOUS_USAGE_STATS": "0", "HF_HUB_OFFLINE": "1", "PYTHONPATH": ""}
    with TemporaryDirectory() as folder:
        quiet |= {"FACTLIGHT_HOME": folder, "FACTLIGHT_CACHE_ENTRIES": "0"}
        server = psutil.Popen(command, env=os.environ | quiet, cwd=folder, stdout=subprocess.DEVNULL)
        try:
            while True:
                try:
                    poster(url)(body("Is it up?"))
                    break
                except ConnectionError:
                    assert server.poll() is None, f"{command[0]} ended"
                    time.sleep(1)
            post = poster(url)
            yield lambda text: post(body(text)), server.pid
        finally:
            for process in (*server.children(recursive=True), server):
                process.kill()


@contextmanager
def factlight(body: Callable[[str], object]) -> Iterator[tuple[Work, int]]:
    with serving("--no-jobs", cache_entries=0) as server:
        post = poster(f"{server.url}/v1/checks")
        yield lambda text: post(body(text)), server.process.pid


def contenders(
    stack: ExitStack, file: Path, peers: Path, earlier: Path | None
) -> tuple[dict[str, tuple[Work, int | None]], list[str]]:
    weights, folder = SHIPPED_WEIGHTS / "screen", stack.enter_context(TemporaryDirectory())
    model, tokenizer = load_trained(weights, read_manifest(weights), attention="sdpa")
    classify = pipeline("text-classification", model, tokenizer=tokenizer, device="cpu")
    rows = {screen_input(row.text("title"), row.text("text")): row for row in read_rows(file)}
    texts = [text for text in rows if len(tokenizer.tokenize(text)) >= 2 * TOKENS][: WARM_UP + BLOCK * BLOCKS]
    tokenizer.model_max_length = TOKENS
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)

    def body(text: str) -> object:
        row = rows.get(text)
        return {"title": row.text("title") if row else text, "text": row.text("text") if row else "", "depth": "screen"}

    ours = {"Factlight": stack.enter_context(factlight(body))}
    if earlier:
        command: list[str | Path] = [earlier, "serve", "--no-jobs", "--port", str(port := free_port())]
        ours["Factlight, earlier"] = stack.enter_context(peer(command, f"http://127.0.0.1:{port}/v1/checks", body))
    bare = TextModel(SCREEN.folder(read_settings().models_folder))
    ids = {text: bare.tokenizer.encode(text).ids for text in texts}
    lit, infinity = free_port(), free_port()
    lit_command = [
        peers / "litserve/bin/python",
        Path(__file__).resolve().parent / "peers/lit_server.py",
        folder,
        str(lit),
    ]
    infinity_command = [peers / "infinity/bin/infinity_emb", "v2", "--model-id", folder, "--port", str(infinity)]
    infinity_command += ["--host", "127.0.0.1", "--no-bettertransformer", "--no-model-warmup", "--log-level", "warning"]
    return {
        "onnxruntime, bare": (lambda text: bare.run_ids(ids[text]), None),
        **ours,
        "pipeline": (lambda text: classify(text, truncation=True, max_length=TOKENS), None),
        "pipeline, whole articles": (
            lambda text: classify(rows[text].text("text"), truncation=True, max_length=512),
            None,
        ),
        "LitServe": stack.enter_context(
            peer(lit_command, f"http://127.0.0.1:{lit}/predict", lambda text: {"input": text})
        ),
        "Infinity": stack.enter_context(
            peer(infinity_command, f"http://127.0.0.1:{infinity}/classify", lambda text: {"input": [text]})
        ),
    }, texts


def plot(latency: dict[str, float], rates: dict[str, list[float]], file: Path) -> None:
    figure = Figure((9, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    colours = ["#1f55b5" if name == "Factlight" else "#9aa1ad" for name in latency]
    left.bar_label(left.barh(list(latency), list(latency.values()), color=colours), fmt="%.0f", padding=2)
    left.set(xlabel="Median milliseconds, one client", xmargin=0.12)
    left.invert_yaxis()
    for name, found in rates.items():
        right.plot(list(map(str, CLIENTS)), found, "o-", label=name)
    right.set(xlabel="Clients", ylabel="Articles a second", ylim=0)
    right.legend(fontsize=8)
    figure.savefig(file, dpi=90)


def main(file: Path, peers: Path, picture: Path, earlier: Path | None = None) -> None:
    with ExitStack() as stack:
        found, texts = contenders(stack, file, peers.resolve(), earlier and earlier.resolve())
        taken: dict[str, list[float]] = {name: [] for name in found}
        for work, _ in found.values():
            milliseconds(work, texts[:WARM_UP])
        # In turns, so that a drift in the machine's speed falls on all.
        for start in range(WARM_UP, len(texts), BLOCK):
            for name, (work, _) in found.items():
                taken[name] += milliseconds(work, texts[start : start + BLOCK])
        rates = {}
        print("| | p50 ms | p99 ms | A second: 1 client | 8 | 64 | MB |")
        for name, (work, pid) in found.items():
            cells = [*np.quantile(taken[name], [0.5, 0.99]), 1000 / np.mean(taken[name])]
            if pid:
                rates[name] = [cells[-1], *(per_second(work, texts, clients) for clients in CLIENTS[1:])]
                cells += [*rates[name][1:], megabytes(pid)]
            print(f"| {name} | {' | '.join(f'{cell:.1f}' for cell in cells)} |", flush=True)
    plot({name: float(np.median(times)) for name, times in taken.items()}, rates, picture)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:5]))
