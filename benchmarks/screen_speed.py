"""A screen over HTTP against a `transformers` pipeline on the same weights. Usage: screen_speed.py ARTICLES"""

import sys
from pathlib import Path

import numpy as np
from common import milliseconds, running_server
from transformers import pipeline

from factlight import Client
from factlight_export.onnx_models.build import SHIPPED_WEIGHTS
from factlight_export.onnx_models.trained import load_trained
from factlight_server.files.rows import read_rows
from factlight_server.runtime.manifest import read_manifest
from factlight_server.screen.text import screen_input

TOKENS, WARM_UP, BLOCK, BLOCKS = 256, 10, 25, 6


def main(file: Path) -> None:
    weights = SHIPPED_WEIGHTS / "screen"
    model, tokenizer = load_trained(weights, read_manifest(weights), attention="sdpa")
    classify = pipeline("text-classification", model, tokenizer=tokenizer, device="cpu")
    inputs = {screen_input(row.text("title"), row.text("text")): row for row in read_rows(file)}
    texts = [text for text in inputs if len(tokenizer.tokenize(text)) >= TOKENS][: WARM_UP + BLOCK * BLOCKS]

    with running_server() as url, Client(url, retries=5) as client:
        contenders = {
            "Factlight over HTTP": lambda text: client.check(
                title=inputs[text].text("title"), text=inputs[text].text("text"), depth="screen"
            ),
            "transformers pipeline": lambda text: classify(text, truncation=True, max_length=TOKENS),
        }
        taken: dict[str, list[float]] = {name: [] for name in contenders}
        for work in contenders.values():
            milliseconds(work, texts[:WARM_UP])
        # In turns, so that a drift in the machine's speed falls on both.
        for start in range(WARM_UP, len(texts), BLOCK):
            for name, work in contenders.items():
                taken[name] += milliseconds(work, texts[start : start + BLOCK])

    for name, times in taken.items():
        print(f"{name:<24} p50 {np.median(times):6.1f} ms   p99 {np.quantile(times, 0.99):6.1f} ms   n={len(times)}")
    ours, theirs = map(np.median, taken.values())
    print(f"Ratio of medians: {theirs / ours:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
