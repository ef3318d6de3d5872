"""Trains the three wording detectors, the reader of ratings and the reader of walls."""

import json
from collections.abc import Sequence
from pathlib import Path

from factlight_export.wording.dataset import headline_examples, ordinary_articles, planted_examples, text_examples
from factlight_export.wording.fitting import Recipe, fit_detector
from factlight_export.wording.ratings import fit_ratings, rating_examples
from factlight_export.wording.walls import fit_walls
from factlight_server.errors import InvalidInput
from factlight_server.models.wording.detector import DEBUNK_HEADLINE, DEBUNK_TEXT, PLANTED

# Missing a debunk risks a wrong accusation, while a false alarm only withholds one, so those two are lenient.
# An article has dozens of sentences to lose, so the planted detector is strict.
_DETECTORS = {
    DEBUNK_HEADLINE: (headline_examples, Recipe(0.005, 0.15, favours_contrast=True)),
    DEBUNK_TEXT: (text_examples, Recipe(0.003, 0.15, favours_contrast=True)),
    PLANTED: (planted_examples, Recipe(0.0005, 0.08, favours_contrast=False)),
}


def train_wording(files: Sequence[Path], out: Path) -> None:
    """`files` hold articles, which serve as ordinary text. The server reads `wording/weights/`."""
    articles = ordinary_articles(files)
    if not (any(article.title for article in articles) and any(article.text for article in articles)):
        raise InvalidInput("Training needs articles with a `title` and a `text`.")
    out.mkdir(parents=True, exist_ok=True)
    figures = {}
    for name, (examples_from, recipe) in _DETECTORS.items():
        fitted, figures[name] = fit_detector(examples_from(articles), recipe)
        fitted.save(out, name)
        print(f"{name}, cross-validated: {figures[name]}")
    fit_ratings(rating_examples()).save(out)
    fit_walls(articles).save(out)
    manifest = {"articles": [file.name for file in files], "cross_validated": figures}
    (out / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
