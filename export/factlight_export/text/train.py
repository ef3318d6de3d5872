"""`factlight train text`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace
from tqdm import tqdm
from transformers import AutoTokenizer

from factlight_export.adapters import save_adapter, version_of
from factlight_export.fitting import fit
from factlight_export.graphs.text import CLASSIFIER
from factlight_export.hub import download
from factlight_export.onnx_models.trained import convert_trained
from factlight_export.text.batches import plan_batches
from factlight_export.text.calibration import calibrate
from factlight_export.text.dataset import Article, group_name, read_articles, split
from factlight_export.text.model import LABELS, trainable_classifier
from factlight_export.text.recipe import Recipe
from factlight_export.text.word_fitting import fit_word_model
from factlight_server.errors import InvalidInput
from factlight_server.models.catalog import LICENCE_OF_BASE, SCREEN
from factlight_server.models.manifest import NEVER_SURE, Manifest, write_manifest
from factlight_server.models.session import TextModel
from factlight_server.stages.screen.scoring import fake_margin, p_fake
from factlight_server.stages.screen.word_model import FILE


def train_text(files: Sequence[Path], recipe: Recipe, out: Path) -> None:
    if unknown := recipe.weights.keys() - set(map(group_name, files)):
        raise InvalidInput(f"--weight names {min(unknown)!r}, but no file's name starts with it.")
    training, held_out = split(read_articles(files), recipe.calibration_share, recipe.left_out_publishers)
    print(f"Training on {len(training)} rows, and holding {len(held_out)} out for calibration.", file=sys.stderr)
    tokenizer = AutoTokenizer.from_pretrained(download(recipe.base, recipe.revision))
    if max(recipe.serve_tokens, *recipe.pass_tokens) > tokenizer.model_max_length:
        raise InvalidInput(f"{recipe.base} reads at most {tokenizer.model_max_length} tokens.")
    model = trainable_classifier(recipe)
    out.mkdir(parents=True, exist_ok=True)
    fit(model, plan_batches(training, tokenizer, recipe), recipe.learning_rate, out / "checkpoint.pt")

    manifest = _save(model, tokenizer, recipe, out)
    (words := fit_word_model(training, recipe.weights)).save(out)
    word_margins = [words.margin(row.title, row.text) for row in held_out]
    margins = list(zip(_served_margins(out, manifest, held_out), word_margins, strict=True))
    thresholds = calibrate(held_out, margins, recipe.error_rate, recipe.false_alarm_rate)
    right = [(p_fake(*margin, thresholds) > 0.5) == row.fake for margin, row in zip(margins, held_out, strict=True)]
    accuracy = sum(right) / len(right)
    manifest = replace(manifest, thresholds=thresholds, version=manifest.version[:4] + version_of(out / FILE)[:4])
    write_manifest(out, manifest.with_figures(calibration_rows=len(held_out), calibration_accuracy=accuracy))
    print(
        f"Held-out accuracy {accuracy:.1%}. Sure below a p_fake of {thresholds.real_below} "
        f"and above {thresholds.fake_above}."
    )
    if thresholds.real_below == 0 and thresholds.fake_above == 1:
        print("This model is never sure: no bound met --error-rate. More rows usually help.")


def _save(model: Any, tokenizer: Any, recipe: Recipe, out: Path) -> Manifest:
    if recipe.full:
        model.save_pretrained(out)
        tokenizer.save_pretrained(out)
        version = version_of(out / "model.safetensors")
    else:
        version = save_adapter(model, recipe.base, out)
    return Manifest(
        task=CLASSIFIER,
        base=recipe.base,
        revision=recipe.revision,
        licence=SCREEN.licence if recipe.base == SCREEN.base else LICENCE_OF_BASE,
        version=version,
        labels=list(LABELS.values()),
        max_tokens=recipe.serve_tokens,
    )


def _served_margins(trained: Path, manifest: Manifest, articles: Sequence[Article]) -> list[float]:
    """Calibration scores the ONNX model, since that is what will be served."""
    with TemporaryDirectory() as folder:
        convert_trained(trained, replace(manifest, thresholds=NEVER_SURE), Path(folder))
        model = TextModel(Path(folder))
    return [fake_margin(model, row.title, row.text) for row in tqdm(articles, "Calibrating", mininterval=5)]
