"""A classifier that was trained elsewhere, as a screen."""

import hashlib
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from factlight_export.graphs.text import CLASSIFIER
from factlight_export.hub import download
from factlight_export.onnx_models.convert import convert
from factlight_export.onnx_models.ladder import ladder_for
from factlight_export.onnx_models.staging import require_empty, staged
from factlight_export.standalone.folder import add_standalone
from factlight_export.text.calibration import calibrate
from factlight_export.text.dataset import Article, read_articles
from factlight_export.text.recipe import Recipe
from factlight_server.errors import InvalidInput
from factlight_server.models.catalog import LICENCE_OF_BASE
from factlight_server.models.manifest import NEVER_SURE, Manifest, ScreenThresholds, read_manifest, write_manifest
from factlight_server.models.session import TextModel
from factlight_server.stages.screen.scoring import fake_margin


def export_foreign(
    source: str, out: Path, label_map: Mapping[str, str], rows: Sequence[Path], tolerance: float | None, precision: str
) -> None:
    require_empty(out)
    articles = read_articles(rows)
    if rows and len({article.fake for article in articles}) < 2:
        raise InvalidInput("--calibrate needs both real and fake rows.")
    model, tokenizer = _load(source)
    manifest = Manifest(
        task=CLASSIFIER,
        base=Path(source).resolve().name if Path(source).is_dir() else source,
        revision=None,
        licence=LICENCE_OF_BASE,
        version="",
        labels=_mapped(model.config.id2label, label_map),
        max_tokens=min(Recipe().serve_tokens, tokenizer.model_max_length),
        thresholds=NEVER_SURE,
    )
    with staged(out.resolve()) as folder:
        convert(model, tokenizer, manifest, folder, ladder_for(precision, tolerance))
        thresholds = _calibrated(TextModel(folder), articles) if articles else NEVER_SURE
        made_of = (folder / "model.onnx").read_bytes() + repr((manifest.labels, thresholds)).encode()
        version = hashlib.sha256(made_of).hexdigest()[:12]
        write_manifest(folder, replace(read_manifest(folder), thresholds=thresholds, version=version))
        add_standalone(folder)
    if not articles:
        print("It gives a p_fake but is never sure. Pass --calibrate with rows that it has not seen.", file=sys.stderr)


def _load(source: str) -> tuple[Any, Any]:
    folder = download(source, None)
    try:
        model, loaded = AutoModelForSequenceClassification.from_pretrained(
            folder, attn_implementation="eager", output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError, TypeError) as error:
        raise InvalidInput(f"{source} is not a transformers classifier with its tokenizer: {error}") from error
    if loaded["missing_keys"]:
        raise InvalidInput(f"{source} has no trained classifier: it lacks {min(loaded['missing_keys'])}.")
    return model, tokenizer


def _mapped(names: Mapping[int, str], label_map: Mapping[str, str]) -> list[str]:
    """A class is named by its label in any letter case, or else by its number."""
    left = {name.casefold(): meaning for name, meaning in label_map.items()}
    by_name = {number: left.pop(name.casefold(), None) for number, name in sorted(names.items())}
    labels = [meaning or left.pop(str(number), "") for number, meaning in by_name.items()]
    if left or not all(labels) or not {"real", "fake"} <= set(labels):
        classes = ", ".join(names[number] for number in by_name)
        raise InvalidInput(f"--label-map must name each of the classes once, with a real and a fake one: {classes}.")
    return labels


def _calibrated(model: TextModel, articles: Sequence[Article]) -> ScreenThresholds:
    margins = [(fake_margin(model, row.title, row.text), 0.0) for row in tqdm(articles, "Calibrating", mininterval=5)]
    return calibrate(articles, margins, Recipe().error_rate, Recipe().false_alarm_rate)
