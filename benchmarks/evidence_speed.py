"""The time of an evidence check, and of a search in a large library. Usage: evidence_speed.py CLAIMS ARTICLES..."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import milliseconds, running_server

from factlight import Client
from factlight_server.inputs.files.entries import LibraryEntry
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.models.catalog import ENCODER
from factlight_server.models.session import TextModel
from factlight_server.models.vectors import meaning
from factlight_server.settings import read_settings
from factlight_server.sources.candidate import Candidate
from factlight_server.store.database import open_database
from factlight_server.store.library import Library
from factlight_server.text.words import passages

CHECKS, SEARCHES, PASSAGES, EMBEDDED = 40, 200, 100_000, 2000


def report(name: str, times: list[float]) -> None:
    print(
        f"{name}: median {np.median(times):.0f} ms, 95th percentile {np.quantile(times, 0.95):.0f} ms, n={len(times)}"
    )


def time_checks(claims: list[Row]) -> None:
    with running_server() as url, Client(url) as client:

        def check(row: Row) -> None:
            client.wait(
                client.check(kind="claim", title=row.text("title"), evidence=row.fields["evidence"], depth="evidence")
            )

        report("A claim with its passages, over HTTP", milliseconds(check, claims[: CHECKS + 1])[1:])


def entries(files: list[Path]) -> Iterator[LibraryEntry]:
    count = 0
    for row in (row for file in files for row in read_rows(file)):
        yield LibraryEntry(Candidate("", None, None, row.text("text"), "library"))
        if (count := count + len(passages(row.text("text")))) >= PASSAGES:
            return
    sys.exit(f"The articles have only {count} passages.")


def time_searches(claims: list[Row], articles: list[Path]) -> None:
    """Every vector is compared whatever it holds, so a few thousand real ones are repeated to save ten minutes."""
    encoder = TextModel(ENCODER.folder(read_settings().models_folder))

    def embed(texts: list[str]) -> np.ndarray:
        return np.resize([meaning(encoder.run(text)) for text in texts[:EMBEDDED]], (len(texts), 384))

    with TemporaryDirectory() as home:
        library = Library(open_database(Path(home)))
        library.add("articles", list(entries(articles)), embed)
        titles = [row.text("title") for row in claims[: SEARCHES + 1]]
        first, *times = milliseconds(lambda claim: library.search(claim, meaning(encoder.run(claim))), titles)
    report(f"A search of {PASSAGES} passages, after {first:.0f} ms to load their vectors", times)


if __name__ == "__main__":
    rows = read_rows(Path(sys.argv[1]))
    time_checks(rows)
    time_searches(rows, [Path(argument) for argument in sys.argv[2:]])
