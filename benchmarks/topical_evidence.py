"""True articles, each with other articles on its topic as evidence. Any `fake` verdict on them is a false alarm.

Usage: topical_evidence.py ARTICLES POOL COUNT > rows.jsonl
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from factlight_server.inputs.files.entries import LibraryEntry
from factlight_server.inputs.files.rows import read_rows
from factlight_server.sources.candidate import Candidate
from factlight_server.store.database import open_database
from factlight_server.store.library import Library

DOCUMENTS = 8
# Too short for further claims, which never accuse.
TEXT_CHARS = 1000
# With this vector the library searches by words alone, as a search engine would.
NO_MEANING = np.zeros(1, np.float32)


def main(articles: Path, pool: Path, count: int) -> None:
    checked = read_rows(articles)[:count]
    titles = {row.text("title") for row in checked}
    others = [row for row in read_rows(pool) if row.text("title") not in titles]
    entries = [LibraryEntry(Candidate("", row.text("title"), None, row.text("text"), "library")) for row in others]
    with TemporaryDirectory() as home:
        library = Library(open_database(Path(home)))
        library.add("pool", entries)
        for row in checked:
            found = library.search(row.text("title"), NO_MEANING)[:DOCUMENTS]
            evidence = [{"title": document.title, "text": document.text} for document in found]
            about = {"label": row.label(), "title": row.text("title"), "text": row.text("text")[:TEXT_CHARS]}
            print(json.dumps(about | {"evidence": evidence}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
