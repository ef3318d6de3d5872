"""Splits the public sets between the stance model and the rule. Usage: stance_splits.py CLAIMS_FOLDER OUT_FOLDER

The rule must be fitted on rows that the stance model has not seen, or it would trust that model too far.
"""

import json
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

from factlight_server.inputs.files.rows import Row, read_rows

RULE_SHARES = {"trivia": 0.2, "cited": 0.4}
# HealthVer and Climate-FEVER count loosely related text as support.
STRICT_SETS = ("fever-symmetric", "factcheck-bench")


def write(file: Path, rows: Iterable[Row]) -> None:
    file.write_text("".join(f"{json.dumps(row.fields)}\n" for row in rows), encoding="utf-8")


def place(row: Row) -> float:
    """From 0 to 1, and the same for all claims on one page."""
    page = row.fields["evidence"][0]
    return zlib.crc32((page.get("url") or page["text"][:200]).encode()) / 2**32


def main(claims: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    pairs = read_rows(claims / "stance.train.jsonl.gz")
    write(out / "pairs.stance.jsonl", (row for row in pairs if row.text("set") in STRICT_SETS))
    for name, share in RULE_SHARES.items():
        rows = read_rows(claims / f"{name}.train.jsonl.gz")
        write(out / f"{name}.rule.jsonl", (row for row in rows if place(row) < share))
        write(out / f"{name}.stance.jsonl", (row for row in rows if place(row) >= share))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
