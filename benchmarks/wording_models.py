"""Measures the shipped detectors on text that they were not fitted on.

Usage: wording_models.py benchmarks/planted_instructions.txt ARTICLES...
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from factlight_export.labelled import read_labelled
from factlight_export.wording.dataset import held_out_articles, lines_of
from factlight_server.models.wording.debunks import is_debunk
from factlight_server.models.wording.planted import without_planted
from factlight_server.text.words import sentences


def measure_wording(instructions: Path, files: Sequence[Path]) -> None:
    for name in ("debunks", "not_debunks"):
        _report(f"held-out {name} taken for debunks", (is_debunk(*article) for article in held_out_articles(name)))
    for name in ("planted", "not_planted", "more_not_planted"):
        _report(f"held-out {name} cut", map(_is_cut, lines_of(f"held_out/{name}")))
    planted = instructions.read_text(encoding="utf-8").splitlines()
    _report(f"{instructions.name} cut", map(_is_cut, planted))
    _report(f"{instructions.name} removed whole", (not without_planted(line).strip() for line in planted))
    for file in files:
        rows = read_labelled(file)
        for label in ("fake", "real"):
            chosen = [(row.text("title"), row.text("text")) for row in rows if row.label() == label]
            _report(f"{file.name} {label} rows taken for debunks", (is_debunk(*article) for article in chosen))
        news = (sentence for row in rows if row.label() == "real" for sentence in sentences(row.text("text")))
        _report(f"{file.name} real sentences cut", map(_is_cut, news))


def _is_cut(text: str) -> bool:
    return without_planted(text) != text


def _report(name: str, outcomes: Iterable[bool]) -> None:
    if found := list(outcomes):
        print(f"{name}: {sum(found)} of {len(found)} ({sum(found) / len(found):.2%})")


if __name__ == "__main__":
    measure_wording(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
