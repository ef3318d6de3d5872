"""`factlight train stance`: a LoRA adapter on an NLI model."""

import asyncio
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from factlight_export.adapters import save_adapter
from factlight_export.fitting import Example, fit
from factlight_export.graphs.text import CLASSIFIER
from factlight_export.hub import download
from factlight_export.stance.documents import document_pairs
from factlight_export.stance.hard_cases import hard_cases
from factlight_export.stance.model import trainable
from factlight_export.stance.pairs import Pair, is_held_out, pair_of, served_pairs, translated_pairs, written_pairs
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import LICENCE_OF_BASE, MULTILINGUAL_STANCE, RANKER, STANCE
from factlight_server.models.loader import Models
from factlight_server.models.manifest import Manifest, write_manifest
from factlight_server.settings import read_settings
from factlight_server.stages.evidence.rank.relevance import by_cross_encoder
from factlight_server.stages.evidence.thresholds import CHARS_TOGETHER
from factlight_server.text.words import MAX_PASSAGE_CHARS

_SERVE_TOKENS = 448
_BATCH = 16
_LEARNING_RATE = 4e-4
_WRITTEN_PER_LABEL = 350
_MADE_PER_LABEL = 130


def train_stance(
    files: Sequence[Path], out: Path, base: str | None, per_label: int, long_share: float, *, multilingual: bool
) -> None:
    draw = random.Random(0)
    given = [
        one for one in _read_pairs(files, draw) if len(one.passage) < MAX_PASSAGE_CHARS or draw.random() < long_share
    ]
    pairs = _with_hard_cases(given, per_label, draw)
    pairs += translated_pairs() if multilingual else _balanced(served_pairs(), per_label, draw)
    print(f"Training on {len(pairs)} pairs, made-up hard cases included.", file=sys.stderr)

    usual = MULTILINGUAL_STANCE if multilingual else STANCE
    revision = None if base else usual.revision
    source = download(base := base or usual.base, revision)
    model, labels = trainable(source)
    out.mkdir(parents=True, exist_ok=True)
    tokenizer = AutoTokenizer.from_pretrained(source)
    tokens = min(_SERVE_TOKENS, tokenizer.model_max_length)
    batches = _batches(pairs, tokenizer, tokens, labels, draw)
    # The rule needs to tell sure from very sure, which smoothed labels would erase.
    fit(model, batches, _LEARNING_RATE, out / "checkpoint.pt", smoothing=0)
    manifest = Manifest(
        task=CLASSIFIER,
        base=base,
        revision=revision,
        licence=usual.licence if revision else LICENCE_OF_BASE,
        version=save_adapter(model, base, out),
        labels=labels,
        max_tokens=tokens,
    )
    write_manifest(out, manifest)


def _read_pairs(files: Sequence[Path], draw: random.Random) -> list[Pair]:
    rows = [row for path in files for row in read_rows(path)]
    whole = [row for row in rows if isinstance(row.fields.get("evidence"), list)]
    pairs = [pair_of(row) for row in rows if not isinstance(row.fields.get("evidence"), list)]
    # A longer passage is never served whole, and cutting it might remove what its label rests on.
    pairs = [pair for pair in pairs if not is_held_out(pair) and len(pair.passage) <= CHARS_TOGETHER]
    if whole:
        models = Models(read_settings())
        pairs += document_pairs(whole, by_cross_encoder(asyncio.run(models.load(RANKER)), models.side_by_side), draw)
    if not pairs:
        raise InvalidInput(f"There is no pair to train on. A passage may have up to {CHARS_TOGETHER} characters.")
    return pairs


def _with_hard_cases(given: Sequence[Pair], per_label: int, draw: random.Random) -> list[Pair]:
    written = written_pairs()
    return [
        *_balanced(given, per_label, draw),
        *_balanced(written, min(_WRITTEN_PER_LABEL, per_label), draw),
        *_balanced(list(hard_cases([*given, *written], draw)), min(_MADE_PER_LABEL, per_label), draw),
    ]


def _balanced(pairs: Sequence[Pair], per_label: int, draw: random.Random) -> list[Pair]:
    groups = [[pair for pair in pairs if pair.label == label] for label in sorted({pair.label for pair in pairs})]
    return [pair for group in groups for pair in draw.sample(group, min(per_label, len(group)))]


def _batches(
    pairs: Sequence[Pair], tokenizer: Any, tokens: int, labels: list[str], draw: random.Random
) -> list[list[Example]]:
    """Pairs of like length go together, since padding would take half the time."""
    encoded = tokenizer(
        [one.premise for one in pairs], [one.claim for one in pairs], truncation=True, max_length=tokens
    )
    examples = [Example(ids, labels.index(pair.label)) for ids, pair in zip(encoded["input_ids"], pairs, strict=True)]
    examples.sort(key=lambda example: len(example.token_ids) * draw.uniform(0.8, 1.2))
    batches = [examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH)]
    draw.shuffle(batches)
    return batches
