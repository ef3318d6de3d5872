"""Labelled pairs of a passage and a claim, and the kinds of row that give them."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.stages.evidence.cut.passages import titled

STANCES = {
    "supports": "entailment",
    "contradicts": "contradiction",
    "debunks": "debunk",
    "unrelated": "neutral",
    "neutral": "neutral",
    "other_subject": "other_subject",
    "hearsay": "hearsay",
    "partial": "partial",
}
WRITTEN = Path(__file__).parent / "written"
_WRITTEN_FILES = ("local", "reference", "figures", "viral")
# These are like what is served, so all their pairs are used.
_SERVED_FILES = ("records", "results")
_TRANSLATED_FILES = ("latin_scripts", "other_scripts")
_HELD_OUT_SHARE = 0.1


class Pair(NamedTuple):
    passage: str
    claim: str
    label: str
    title: str = ""

    @property
    def premise(self) -> str:
        return titled(self.title, self.passage)


def pair_of(row: Row) -> Pair:
    if not (row.text("title") and row.text("evidence")):
        raise row.error("needs a `claim` and an `evidence` passage")
    if (stance := row.text("stance").lower()) not in STANCES:
        raise row.error(f"the stance is {stance!r}; use one of {', '.join(STANCES)}")
    return Pair(row.text("evidence"), row.text("title"), STANCES[stance])


def written_pairs() -> list[Pair]:
    """Near misses that a model wrote and labelled. Public sets have hardly any."""
    return [pair for name in _WRITTEN_FILES for row in read_rows(WRITTEN / f"{name}.jsonl") for pair in _group(row)]


def served_pairs() -> list[Pair]:
    """Lines of almanacs, and search results, that a model wrote and labelled."""
    return [pair for name in _SERVED_FILES for row in read_rows(WRITTEN / f"{name}.jsonl") for pair in _group(row)]


def translated_pairs() -> Iterator[Pair]:
    """Each text is there in English and one other language. Any pairing but English with English is given."""
    rows = [row.fields for name in _TRANSLATED_FILES for row in read_rows(WRITTEN / f"{name}.jsonl")]
    for row, before in zip(rows, [rows[-1], *rows], strict=False):
        claims = [(claim, label) for stance, label in STANCES.items() for claim in row.get(stance, [])]
        for claim, label in [*claims, (row["passage"], "entailment"), (before["passage"], "neutral")]:
            for ours, theirs in ((0, 1), (1, 0), (1, 1)):
                yield Pair(row["passage"][theirs], claim[ours], label)


def is_held_out(pair: Pair) -> bool:
    """By the claim, so that no claim is on both sides."""
    return zlib.crc32(pair.claim.lower().encode()) / 2**32 < _HELD_OUT_SHARE


def _group(row: Row) -> Iterator[Pair]:
    """One passage with claims under each stance, or one claim with passages."""
    for stance, label in STANCES.items():
        texts: Sequence[str] = row.fields.get(stance, [])
        for text in texts:
            if "passage" in row.fields:
                yield Pair(row.text("passage"), text, label, row.text("title"))
            else:
                yield Pair(text, row.text("title"), label)
