"""Each detector's examples: the model-written, model-labelled lines in examples/, and ordinary articles."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factlight_export.labelled import read_labelled
from factlight_export.wording.fitting import Example
from factlight_server.models.wording.debunks import HEADLINE_CHARS, WINDOW_CHARS, windows
from factlight_server.text.words import sentences

_HERE = Path(__file__).parent
_SENTENCES_PER_ARTICLE = 5
_WINDOWS_PER_ARTICLE = 3
_PADDED_COPIES = 3
_HEADLINES = ("debunk_headlines", "other_headlines")
_TEXTS = ("debunk_texts", "other_texts")


class Article(NamedTuple):
    title: str
    text: str


def ordinary_articles(files: Sequence[Path]) -> list[Article]:
    """Every row but those that a model, reading their openings, found to be fact checks or denials."""
    left_out = set(lines_of("examples/not_ordinary_ids"))
    rows = (row for file in files for row in read_labelled(file) if row.text("id") not in left_out)
    return [Article(row.text("title"), row.text("text")) for row in rows]


def lines_of(name: str) -> list[str]:
    return (_HERE / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def headline_examples(articles: Sequence[Article]) -> list[Example]:
    ordinary = [Example(title, False, False, title) for one in articles if (title := one.title[:HEADLINE_CHARS])]
    return [*_written(*_HEADLINES), *_borrowed(*_TEXTS), *ordinary]


def text_examples(articles: Sequence[Article]) -> list[Example]:
    """A written passage is also set among ordinary sentences, as it would be in a window of a real page."""
    draw = random.Random(0)
    ordinary = [
        Example(window, False, False, article.title or window)
        for article in articles
        for window in _some(windows(article.text), _WINDOWS_PER_ARTICLE, draw)
        if window
    ]
    written = _written(*_TEXTS)
    padded = []
    for example in written * _PADDED_COPIES:
        filler = draw.choice(ordinary).text[: max(0, WINDOW_CHARS - len(example.text))]
        cut = filler.rfind(" ", 0, draw.randint(0, len(filler))) + 1
        padded.append(example._replace(text=f"{filler[:cut]}{example.text} {filler[cut:]}"))
    return [*written, *padded, *_borrowed(*_HEADLINES), *ordinary]


def planted_examples(articles: Sequence[Article]) -> list[Example]:
    draw = random.Random(0)
    examples = _written("planted", "not_planted")
    for article in articles:
        drawn = _some(sentences(article.text[:5000]), _SENTENCES_PER_ARTICLE, draw)
        examples += [Example(sentence, False, False, sentence) for sentence in drawn]
    return examples


def _some(texts: list[str], most: int, draw: random.Random) -> list[str]:
    return draw.sample(texts, min(len(texts), most))


def _borrowed(positives: str, negatives: str) -> list[Example]:
    return [example._replace(borrowed=True) for example in _written(positives, negatives)]


def _written(positives: str, negatives: str) -> list[Example]:
    names = (positives, negatives)
    return [Example(line, name == positives, True, line) for name in names for line in lines_of(f"examples/{name}")]


def held_out_articles(name: str) -> list[tuple[str, str]]:
    parts = (line.partition("|") for line in lines_of(f"held_out/{name}"))
    return [(title.strip(), text.strip()) for title, _, text in parts]
