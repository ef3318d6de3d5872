"""`factlight train distil` and `factlight train rollback`."""

import asyncio
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace
from transformers import AutoTokenizer

from factlight_export.adapters import save_adapter
from factlight_export.distil.comparison import marks_of
from factlight_export.distil.lessons import file_lessons, split, stored_lessons
from factlight_export.evaluation.journal import digest
from factlight_export.final.train import Lesson, lesson_batches
from factlight_export.fitting import fit
from factlight_export.hub import download
from factlight_export.onnx_models.trained import export_trained
from factlight_export.text.batches import plan_batches
from factlight_export.text.dataset import Article
from factlight_export.text.model import resumed_classifier
from factlight_export.text.recipe import Recipe
from factlight_server.errors import InvalidInput, UserError
from factlight_server.models.catalog import spec_named
from factlight_server.models.generations import generations
from factlight_server.models.loader import Models
from factlight_server.models.manifest import read_manifest, write_manifest
from factlight_server.models.shipped import SHIPPED_WEIGHTS
from factlight_server.settings import Settings
from factlight_server.stages.screen import word_model
from factlight_server.store.database import open_store

_LEAST_OF_A_LABEL = 5


def distil(
    settings: Settings,
    name: str,
    files: Sequence[Path],
    guards: Sequence[Path],
    learning_rate: float,
    tolerance: float | None,
) -> None:
    if getattr(settings, f"{name}_model"):
        raise InvalidInput(f"FACTLIGHT_{name.upper()}_MODEL would outrank a distilled model. Unset it first.")
    stored = stored_lessons(open_store(settings), name)
    training, held_out = split([*stored, *file_lessons(files, name)])
    guarded = file_lessons(guards, name)
    if (
        min(sum(one.fake == fake for one in part) for part in (training, held_out) for fake in (False, True))
        < _LEAST_OF_A_LABEL
    ):
        raise InvalidInput(
            f"Too few rows: {len(training)} to train on and {len(held_out)} to compare on, of which the store gave "
            f"{len(stored)}. Each part needs {_LEAST_OF_A_LABEL} real and {_LEAST_OF_A_LABEL} fake ones."
        )
    print(f"Training on {len(training)} rows, and comparing on {len(held_out)}.", file=sys.stderr)
    with _locked(settings.home, name) as shelf:
        current = asyncio.run(Models(settings).built(spec_named(name, None)))
        earlier = generations(settings.home, name)
        start = earlier[-1] / "trained" if earlier else SHIPPED_WEIGHTS / name
        candidate = _workplace(shelf, digest(read_manifest(start).version, training, learning_rate))
        _train_further(start, training, learning_rate, candidate)
        export_trained(candidate / "trained", candidate / "onnx", tolerance=tolerance)
        if _is_better(candidate / "onnx", current, held_out, guarded):
            candidate.rename(shelf / str(int(earlier[-1].name) + 1 if earlier else 1))
            print(f"Switched. Restart the server to use it. `factlight train rollback {name}` undoes this.")
        else:
            shutil.rmtree(candidate)
            print("No gain, so the model in use stays.")


def roll_back(settings: Settings, name: str) -> None:
    with _locked(settings.home, name) as shelf:
        if not (kept := generations(settings.home, name)):
            raise InvalidInput(f"No distilled {name} model is in use, so there is nothing to roll back.")
        # Renamed first, so that an interruption leaves no half of a model in use.
        shutil.rmtree(shelf / "withdrawn", ignore_errors=True)
        withdrawn = kept.pop().rename(shelf / "withdrawn")
    print(f"Back to {f'generation {kept[-1].name}' if kept else 'the shipped model'}. Restart the server to use it.")
    print(f"The withdrawn model stays in {withdrawn} until the next rollback.")


@contextmanager
def _locked(home: Path, name: str) -> Iterator[Path]:
    shelf = home / "distilled" / name
    shelf.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(shelf / "lock", blocking=False):
            yield shelf
    except Timeout as error:
        raise UserError(f"Another process is training or rolling back the {name} model.") from error


def _workplace(shelf: Path, run: str) -> Path:
    """Keeps an interrupted run's checkpoint if its rows were the same, and clears all else that runs left."""
    folder = shelf / f"candidate-{run}"
    for left in [*(other for other in shelf.glob("candidate-*") if other != folder), folder / "onnx"]:
        shutil.rmtree(left, ignore_errors=True)
    (folder / "trained").mkdir(parents=True, exist_ok=True)
    return folder


def _train_further(start: Path, lessons: Sequence[Lesson], learning_rate: float, folder: Path) -> None:
    """From the weights in use: the store's rows are far fewer than those that they were trained on.

    Too few, also, to fit a screen's thresholds and word model again, so those carry over.
    """
    manifest, out = read_manifest(start), folder / "trained"
    base = download(manifest.base, manifest.revision)
    if manifest.thresholds:
        articles = [Article("", reading.title, reading.text, fake, "") for reading, fake in lessons]
        batches = plan_batches(articles, AutoTokenizer.from_pretrained(base), Recipe(batch_size=8))
    else:
        batches = lesson_batches(lessons, base)
    model = resumed_classifier(base, start)
    fit(model, batches, learning_rate, folder / "checkpoint.pt")
    write_manifest(out, replace(manifest, version=save_adapter(model, manifest.base, out), figures={}))
    if (start / word_model.FILE).exists():
        shutil.copy(start / word_model.FILE, out)


def _is_better(candidate: Path, current: Path, held_out: Sequence[Lesson], guarded: Sequence[Lesson]) -> bool:
    old, new = (marks_of(folder, held_out) for folder in (current, candidate))
    print(f"In use:    {old}\nRetrained: {new}")
    if not guarded:
        return new.gains_on(old)
    old_guard, new_guard = (marks_of(folder, guarded) for folder in (current, candidate))
    print(f"On the --guard rows:\nIn use:    {old_guard}\nRetrained: {new_guard}")
    return new.gains_on(old) and new_guard.is_no_worse_than(old_guard)
