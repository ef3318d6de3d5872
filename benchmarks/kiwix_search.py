"""Trivia against a Kiwix file of its pages, alone or among others. Usage: kiwix_search.py DATA_FOLDER CLAIMS OTHERS

The other pages are runs of paragraphs from the news articles, each under its first words. With OTHERS of -1 the
pages are in the library instead.
"""

import asyncio
import random
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import Product  # noqa: F401  (It puts the tests' helpers on the path.)
from msgspec.structs import replace
from support.kiwix import paragraphs, write_zim

from factlight import CheckRequest
from factlight_export.own_library import library_of
from factlight_server.check.cascade import Cascade
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.settings import read_settings


def other_pages(data: Path, count: int) -> Iterator[tuple[str, str]]:
    texts = [row.text("text").split() for file in sorted(data.glob("articles/*.train.*")) for row in read_rows(file)]
    texts, draw = [words for words in texts if len(words) > 200], random.Random(0)
    for number in range(count):
        words = draw.choice(texts)
        start = draw.randrange(len(words) - 200)
        title = "".join(filter(lambda letter: letter.isalnum() or letter == " ", " ".join(words[start : start + 3])))
        yield f"{title} ({number})", paragraphs(" ".join(words[start : start + 200]))


def write(path: Path, data: Path, others: int) -> Path:
    pages = {row.text("title"): paragraphs(row.text("text")) for row in read_rows(data / "corpus/wikipedia.jsonl.gz")}
    return write_zim(path, chain(pages.items(), other_pages(data, others) if others else []))


async def measure(cascade: Cascade, rows: list[Row]) -> None:
    outcomes, seconds = Counter[str](), []
    for row in rows:
        started = time.perf_counter()
        check = await cascade.run(CheckRequest(kind="claim", title=row.text("title"), depth="evidence", private=True))
        seconds.append(time.perf_counter() - started)
        outcomes["right" if check.verdict == row.label() else "open" if check.verdict == "uncertain" else "wrong"] += 1
    await cascade.close()
    shares = ", ".join(f"{outcomes[one] / len(rows):.1%} {one}" for one in ("right", "wrong"))
    print(f"{shares}, median {median(seconds):.2f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    data, claims, others = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    settings = replace(read_settings(), llm="off")
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
        file = (
            data / "corpus/wikipedia.jsonl.gz"
            if others < 0
            else apart.submit(write, Path(folder, "w.zim"), data, others).result()
        )
        with library_of([file], settings) as store:
            asyncio.run(measure(Cascade(settings, store), read_rows(claims)))
