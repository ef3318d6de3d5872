"""The time of a claim with ten results, of filling a library, and of a claim against it.

Usage: evidence_speed.py DATA_FOLDER [ARTICLES...]    With articles, also a search of 100,000 of their passages.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import fresh_product, milliseconds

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

CHECKS, SEARCHES, PASSAGES, EMBEDDED = 30, 200, 100_000, 2000


def report(name: str, times: list[float]) -> None:
    print(
        f"{name}: median {np.median(times):.0f} ms, 95th percentile {np.quantile(times, 0.95):.0f} ms, n={len(times)}"
    )


def time_checks(data: Path, searched: list[Row], trivia: list[Row]) -> None:
    """Over HTTP. The first check, which loads the models, is left out."""
    with fresh_product() as product:
        server = product.serve(threads=0)

        def check(fields: dict[str, object]) -> None:
            server.finish(kind="claim", depth="evidence", **fields)

        with_ten = [{"title": row.text("title"), "evidence": row.fields["evidence"]} for row in searched]
        report("A claim with ten results", milliseconds(check, with_ten[: CHECKS + 1])[1:])
        files = [data / "corpus" / f"{name}.jsonl.gz" for name in ("wikipedia", "medicine")]
        (adding,) = milliseconds(lambda own: product.run("library", "add", *own, threads=0).check_returncode(), [files])
        print(f"Adding the documents: {adding / 1000:.0f} s")
        alone: list[dict[str, object]] = [{"title": row.text("title")} for row in trivia[: CHECKS + 1]]
        report("A claim against the library", milliseconds(check, alone)[1:])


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
        library.add("articles", list(entries(articles)))
        library.index(embed)
        titles = [row.text("title") for row in claims[: SEARCHES + 1]]
        first, *times = milliseconds(lambda claim: library.search(claim, meaning(encoder.run(claim))), titles)
    report(f"A search of {PASSAGES} passages, after {first:.0f} ms to load their vectors", times)


if __name__ == "__main__":
    folder, *articles = map(Path, sys.argv[1:])
    rumours = read_rows(folder / "searched/rumours.dev.jsonl.gz")
    claims = read_rows(folder / "claims/trivia.dev.jsonl.gz")
    time_checks(folder, [row for row in rumours if len(row.fields["evidence"]) == 10], claims)
    if articles:
        time_searches(claims, articles)
