"""Writes two harder forms of a claims file, for `factlight eval`. Usage: claim_variants.py CLAIMS FOLDER

`no-fact-checks.jsonl` lacks fact-checkers' pages. `bare.jsonl` has no evidence: that is pooled in `pool.jsonl`.
"""

import json
import re
import sys
from pathlib import Path

from factlight_server.inputs.files.rows import read_rows

FACT_CHECKER = re.compile(
    r"fact[-_]?(?:check|crescendo|ly)|snopes|politifact|fullfact|africacheck|leadstories|checkyourfact|altnews|boomlive"
    r"|vishvasnews|newschecker|pesacheck|dubawa|verafiles|truthorfiction|misbar|logically|poynter|webqoof|newsmobile"
    r"|newsmeter|(?:health|science|climate)\.?feedback|hoax|polygraph\.info|reality-check",
    re.IGNORECASE,
)


def main(claims: Path, folder: Path) -> None:
    rows = [row.fields for row in read_rows(claims)]
    files = {
        "no-fact-checks": [
            row | {"evidence": [one for one in row["evidence"] if not FACT_CHECKER.search(one["url"])]} for row in rows
        ],
        "bare": [row | {"evidence": []} for row in rows],
        "pool": [one for row in rows for one in row["evidence"]],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in files.items():
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in records), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
