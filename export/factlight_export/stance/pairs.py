"""Labelled pairs of a passage and a claim."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factlight_server.files.rows import read_rows

STANCES = {"supports": "entailment", "contradicts": "contradiction", "unrelated": "neutral", "neutral": "neutral"}
_HELD_OUT_SHARE = 0.1


class Pair(NamedTuple):
    passage: str
    claim: str
    label: str


def read_pairs(paths: Sequence[Path]) -> list[Pair]:
    pairs = []
    for row in (row for path in paths for row in read_rows(path)):
        if not (row.text("title") and row.text("evidence")):
            raise row.error("needs a `claim` and an `evidence` passage")
        if (stance := row.text("stance").lower()) not in STANCES:
            raise row.error(f"the stance is {stance!r}; use one of {', '.join(STANCES)}")
        pairs.append(Pair(row.text("evidence"), row.text("title"), STANCES[stance]))
    return pairs


def is_held_out(pair: Pair) -> bool:
    """By the claim, so that no claim is on both sides."""
    return zlib.crc32(pair.claim.lower().encode()) / 2**32 < _HELD_OUT_SHARE
