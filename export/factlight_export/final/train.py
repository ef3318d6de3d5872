"""`factlight train final`."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factlight_export.adapters import save_adapter
from factlight_export.fitting import Example, fit
from factlight_export.graphs.text import CLASSIFIER
from factlight_export.hub import download
from factlight_export.text.model import LABELS, trainable_classifier
from factlight_export.text.recipe import Recipe
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import FINAL, LICENCE_OF_BASE
from factlight_server.models.manifest import Manifest, write_manifest
from factlight_server.models.session import read_tokenizer
from factlight_server.stages.panel.final_input import MAX_TOKENS, Reading, token_ids

_PASSES = 2
# A panel is slow, so its rows are few. They are repeated until about so many have been seen.
_SEEN_AT_LEAST, _MOST_PASSES = 2400, 5
_BATCH = 8
_SORTED_BATCHES = 8


class Lesson(NamedTuple):
    reading: Reading
    fake: bool


def train_final(files: Sequence[Path], out: Path, base: str | None, *, blind: bool) -> None:
    """A `blind` classifier never sees the justifications. `factlight eval --rationale` compares with it."""
    lessons = read_lessons(files)
    if blind:
        lessons = [Lesson(reading._replace(justification=""), fake) for reading, fake in lessons]
    if len({lesson.fake for lesson in lessons}) < 2:
        raise InvalidInput("Training needs both real and fake rows.")
    print(f"Training on {len(lessons)} rows.", file=sys.stderr)
    # It reads a few set phrases, which the upper layers can learn alone.
    recipe = Recipe(base=base or FINAL.base, revision=None if base else FINAL.revision, rank=8, frozen_layers=3)
    model = trainable_classifier(recipe)
    out.mkdir(parents=True, exist_ok=True)
    passes = min(_MOST_PASSES, max(_PASSES, round(_SEEN_AT_LEAST / len(lessons))))
    fit(
        model,
        lesson_batches(lessons, download(recipe.base, recipe.revision), passes),
        recipe.learning_rate,
        out / "checkpoint.pt",
    )
    manifest = Manifest(
        task=CLASSIFIER,
        base=recipe.base,
        revision=recipe.revision,
        licence=LICENCE_OF_BASE if base else FINAL.licence,
        version=save_adapter(model, recipe.base, out),
        labels=list(LABELS.values()),
        max_tokens=MAX_TOKENS,
    )
    write_manifest(out, manifest)


def read_lessons(files: Sequence[Path]) -> list[Lesson]:
    rows = [row for path in files for row in read_rows(path) if row.label() in ("real", "fake")]
    if not any(row.text("justification") for row in rows):
        raise InvalidInput("No row has a `justification`. `factlight eval --out FOLDER` writes such rows.")
    return [Lesson(Reading(*map(row.text, Reading._fields)), row.label() == "fake") for row in rows]


def lesson_batches(lessons: Sequence[Lesson], tokenizer_folder: Path, passes: int = _PASSES) -> list[list[Example]]:
    """Rows of like length go together, which saves a third of the time in padding."""
    tokenizer, draw = read_tokenizer(tokenizer_folder, MAX_TOKENS), random.Random(0)
    examples = [Example(token_ids(tokenizer, reading), int(fake)) for reading, fake in lessons]
    batches = []
    for _ in range(passes):
        draw.shuffle(examples)
        for start in range(0, len(examples), _BATCH * _SORTED_BATCHES):
            near = sorted(examples[start : start + _BATCH * _SORTED_BATCHES], key=lambda one: len(one.token_ids))
            batches += [near[at : at + _BATCH] for at in range(0, len(near), _BATCH)]
    draw.shuffle(batches)
    return batches
