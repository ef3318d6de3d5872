"""Trains the model that tells a wall's sentences from an article's."""

import random
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from factlight_export.ngram_features import texts_per_bucket, tf_idf
from factlight_export.wording.dataset import Article
from factlight_server.models.wording.detector import wording_counts
from factlight_server.models.wording.walls import ARTICLE, WallModel
from factlight_server.text.ngrams import BUCKETS
from factlight_server.text.words import sentences

_EXAMPLES = Path(__file__).parent / "examples" / "walls.toml"
_MOST_ARTICLES = 4000
_MIN_ORDINARY_TEXTS = 20
_PAGES_PER_KIND = 500
_SWAPPED_SHARE = 0.35
_PAGE_WEIGHT, _ORDINARY_WEIGHT = 0.15, 0.05


def fit_walls(articles: Sequence[Article]) -> WallModel:
    groups = tomllib.loads(_EXAMPLES.read_text(encoding="utf-8"))
    written = [(line, kind) for kind, lines in groups.items() for line in lines.splitlines()]
    draw = random.Random(0)
    ordinary = [
        (line, ARTICLE)
        for one in draw.sample(articles, min(len(articles), _MOST_ARTICLES))
        for line in (one.title, draw.choice(sentences(one.text[:1500]) or [""]))
        if line
    ]
    vocabulary = sorted({word for line, _ in ordinary for word in line.lower().split()})
    pages = [
        (_reworded(" ".join(draw.sample(lines.splitlines(), draw.randint(2, 6))), vocabulary, draw), kind)
        for kind, lines in groups.items()
        for _ in range(_PAGES_PER_KIND * (3 if kind == ARTICLE else 1))
    ]
    # A short article is still one with a notice beside it.
    openings = [
        (f"{one.title} {one.text[: draw.randint(200, 900)]} {draw.choice(written)[0] * draw.randint(0, 1)}", ARTICLE)
        for one in draw.sample(articles, min(len(articles), _MOST_ARTICLES // 2))
    ]
    texts, kinds = zip(*written, *pages, *ordinary, *openings, strict=True)
    counts = [wording_counts(text) for text in texts]
    known = (texts_per_bucket(counts) >= _MIN_ORDINARY_TEXTS) | (texts_per_bucket(counts[: len(written)]) > 0)
    learner = LogisticRegression(C=30, max_iter=2000)
    shares = [1.0] * len(written) + [_PAGE_WEIGHT] * len(pages) + [_ORDINARY_WEIGHT] * len(ordinary + openings)
    learner.fit(tf_idf(counts, np.ones(BUCKETS, np.float32))[:, known], kinds, shares)
    weights, bias = learner.coef_.T.astype(np.float32), learner.intercept_.astype(np.float32)
    return WallModel(learner.classes_.tolist(), np.flatnonzero(known), weights, bias)


def _reworded(text: str, vocabulary: Sequence[str], draw: random.Random) -> str:
    """Each site has its own wording, so the model must know a wall by a part of its words."""
    return " ".join(draw.choice(vocabulary) if draw.random() < _SWAPPED_SHARE else word for word in text.split())
