"""Splits the training files between the reader and the decision. Usage: evidence_splits.py DATA_FOLDER OUT_FOLDER

The decision must be fitted on rows that the reader has not seen, or it would trust the reader too far.
"""

import json
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from factlight_server.inputs.files.rows import read_rows

Fields = dict[str, Any]

# HealthVer and Climate-FEVER count loosely related text as support.
STRICT_SETS = ("fever-symmetric", "factcheck-bench")
PAIRS = 700
# Rows of each label. Reading them takes about a second each.
SEARCHED = {
    "searched/rumours.train.jsonl.gz": {"real": 380, "fake": 520, "uncertain": 60},
    "searched/statements.train.jsonl.gz": {"real": 110, "fake": 110, "uncertain": 20},
    "searched/answers.train.jsonl.gz": {"real": 50, "fake": 50},
}


def place(name: str) -> float:
    """From 0 to 1, and the same for all claims on one page."""
    return zlib.crc32(name.encode()) / 2**32


def main(data: Path, out: Path) -> None:
    def read(name: str) -> list[Fields]:
        return [row.fields for row in read_rows(data / name)]

    def write(name: str, rows: Iterable[Fields]) -> None:
        (out / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")

    out.mkdir(parents=True, exist_ok=True)
    pairs = [row for row in read("claims/stance.train.jsonl.gz") if row["set"] in STRICT_SETS]
    write("pairs.stance", sorted(pairs, key=lambda row: place(row["evidence"]))[:PAIRS])

    trivia = [(place(row["evidence"][0]["url"]), row) for row in read("claims/trivia.train.jsonl.gz")]
    write("trivia.stance", (row for at, row in trivia if at >= 0.4))
    write("trivia.rule", ({"label": row["label"], "title": row["title"]} for at, row in trivia if at < 0.2))

    abstracts = {row["url"]: row for row in read("corpus/medicine.jsonl.gz")}
    medicine = [(place(row["source"]), row) for row in read("corpus/medicine-claims.train.jsonl.gz")]
    write("medicine.stance", (row | {"evidence": [abstracts[row["source"]]]} for at, row in medicine if at >= 0.5))
    write("medicine.rule", (row for at, row in medicine if at < 0.5))

    for name, counts in SEARCHED.items():
        rows = read(name)
        taken = [row for label, count in counts.items() for row in [r for r in rows if r["label"] == label][:count]]
        write(f"{Path(name).name.partition('.')[0]}.rule", taken)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
