"""The four shares on claims whose evidence has to be found. Usage: finding_evidence.py DATA_FOLDER [NAME...]"""

import json
import os
import subprocess
import sys
from pathlib import Path

ENCYCLOPEDIA = ("corpus/wikipedia.jsonl.gz", "corpus/medicine.jsonl.gz")
# The claims, and the library. Where there is one, the rows' own evidence is left out.
WORK = {
    "everyday": ("corpus/everyday.dev.jsonl", ("corpus/countries.jsonl.gz", "corpus/health-by-country.csv")),
    "trivia": ("claims/trivia.dev.jsonl.gz", ENCYCLOPEDIA),
    "medical": ("corpus/medicine-claims.dev.jsonl.gz", ENCYCLOPEDIA),
    "rumours": ("searched/rumours.dev.jsonl.gz", ()),
    "averitec": ("claims/averitec.dev.jsonl", ()),
    "statements": ("searched/statements.dev.jsonl.gz", ()),
}
HEADINGS = ("", "Right", "Wrong", "True ticked", "False crossed", "True crossed", "False ticked")


def print_row(*cells: object) -> None:
    print(*(f"{cell:>14.1%}" if isinstance(cell, float) else f"{cell:>14}" for cell in cells), flush=True)


def print_shares(name: str, true: int, false: int, shares: list[float]) -> None:
    """`shares` are in the order of the headings. Right and wrong are of the true and the false claims together."""
    ticked, crossed, wrongly_crossed, wrongly_ticked = shares
    right, wrong = ticked * true + crossed * false, wrongly_crossed * true + wrongly_ticked * false
    print_row(name, right / (true + false), wrong / (true + false), *shares)


def main(data: Path, names: list[str]) -> None:
    print_row(*HEADINGS)
    for name in names or WORK:
        claims, library = WORK[name]
        command = [
            "factlight",
            "eval",
            str(data / claims),
            "--json",
            "--library",
            *(str(data / one) for one in library),
        ]
        settings = os.environ | {"FACTLIGHT_LLM": "off", "FACTLIGHT_OFFLINE": "1"}
        printed = subprocess.check_output([*command, *["--without-evidence"] * bool(library)], env=settings)
        figures = json.loads(printed)
        shares = [figures[one] for one in ("real_coverage", "fake_coverage", "false_alarms", "false_ticks")]
        print_shares(name, shares[0]["rows"], shares[1]["rows"], [one["value"] for one in shares])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
