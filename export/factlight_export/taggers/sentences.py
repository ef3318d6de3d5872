"""`factlight train sentences`."""

import random
import sys
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files as package_files
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from factlight_export.fitting import UNTAUGHT, Example
from factlight_export.hub import download
from factlight_export.taggers.model import batches_of, logits_of, save_tagger, shift_label, trained_tagger
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.models.catalog import SENTENCES
from factlight_server.models.sentences import KINDS, LABELS, MAX_TOKENS, unpunctuated
from factlight_server.models.session import read_tokenizer, softmax
from factlight_server.text.words import sentences

_PASSES = 2
_BATCH_TOKENS = 800
_LEARNING_RATE = 1.2e-3
_CALIBRATION_EVERY = 12
_CLAIMS_OF_A_FILE = 700
_WRITTEN_REPEATS = 4
_UNPUNCTUATED_SHARE = 0.35
# Runs of sentences for each pass, from articles and from labelled sentences put together by chance.
_RUNS_OF_ARTICLES, _RUNS_BY_CHANCE = 3200, 1600
_RUN_WORDS = 60
# A missed claim goes unchecked, and a needless one only takes time.
_RECALL = 0.9
# The model otherwise lets two sentences run together more often than it cuts one apart.
_START_SHIFT = 0.4


class Labelled(NamedTuple):
    text: str
    kind: str


def train_sentences(files: Sequence[Path], out: Path) -> None:
    draw = random.Random(0)
    rated, claims, articles = _read(files, draw)
    held_out = [one.text for one in rated[::_CALIBRATION_EVERY] if one.kind == "claim"]
    if not held_out or not articles:
        raise InvalidInput("Training needs rows with `text` and `checkable`, and articles to learn sentences from.")
    taught = [one for at, one in enumerate(rated) if at % _CALIBRATION_EVERY] + claims + _written(draw)
    tokenizer = read_tokenizer(download(SENTENCES.base, SENTENCES.revision), MAX_TOKENS)
    batches = []
    for _ in range(_PASSES):
        runs = [article[draw.randrange(len(article)) :] for article in draw.choices(articles, k=_RUNS_OF_ARTICLES)]
        runs += [[one.text for one in draw.choices(taught, k=8)] for _ in range(_RUNS_BY_CHANCE)]
        # In one batch, a run's many labels would drown a sentence's single one.
        own = batches_of([_of_kind(one, tokenizer, draw) for one in taught], _BATCH_TOKENS, draw)
        own += batches_of(
            [_of_starts(run, tokenizer) for run in draw.sample(runs, min(len(runs), len(taught)))], _BATCH_TOKENS, draw
        )
        batches += draw.sample(own, len(own))
    model = trained_tagger(SENTENCES, LABELS, batches, _LEARNING_RATE, out)
    shift = _shift_for_recall(model, tokenizer, held_out)
    print(f"Claims are favoured by {shift:.2f}, to find {_RECALL:.0%} of those held out.", file=sys.stderr)
    shift_label(model, LABELS.index("claim"), shift)
    shift_label(model, LABELS.index("start"), _START_SHIFT)
    save_tagger(model, SENTENCES, LABELS, MAX_TOKENS, out)


def _read(files: Sequence[Path], draw: random.Random) -> tuple[list[Labelled], list[Labelled], list[list[str]]]:
    """Sentences rated as checkable or not, further claims, and the sentences of articles."""
    rated, claims, articles = [], [], []
    for path in files:
        own: dict[str, None] = {}
        for row in read_rows(path):
            if "checkable" in row.fields:
                rated.append(Labelled(row.text("text"), _kind(row)))
            elif "evidence" in row.fields:
                own |= dict.fromkeys(sentences(row.text("claim") or row.text("title") or row.text("text")))
            elif article := sentences(row.text("text")):
                articles.append(article)
        claims += [Labelled(text, "claim") for text in draw.sample(list(own), min(len(own), _CLAIMS_OF_A_FILE))]
    return rated, claims, articles


def _kind(row: Row) -> str:
    if (rating := row.text("checkable").lower()) not in ("true", "false", "1", "0", "yes", "no"):
        raise row.error(f"`checkable` is {rating!r}; use true or false")
    return "claim" if rating in ("true", "1", "yes") else "question" if row.text("text").endswith("?") else "opinion"


def _written(draw: random.Random) -> list[Labelled]:
    kinds = tomllib.loads((package_files(__package__) / "written.toml").read_text("utf-8"))
    patterns = kinds.pop("patterns")
    subjects = patterns.pop("subjects")
    whole = [Labelled(line, kind) for kind, lines in kinds.items() for line in lines.splitlines()]
    return whole * _WRITTEN_REPEATS + [
        Labelled(f"{subject} {ending}", kind)
        for kind, endings in patterns.items()
        for ending in endings
        for subject in draw.sample(subjects, len(subjects) // 2)
    ]


def _of_kind(sentence: Labelled, tokenizer: Tokenizer, draw: random.Random) -> Example:
    ids = tokenizer.encode(unpunctuated(sentence.text) if draw.random() < _UNPUNCTUATED_SHARE else sentence.text).ids
    return Example(ids, [LABELS.index(sentence.kind), *[UNTAUGHT] * (len(ids) - 1)])


def _of_starts(run: Sequence[str], tokenizer: Tokenizer) -> Example:
    parts = [unpunctuated(sentence).split() for sentence in run[:12]]
    starts = set(accumulate(map(len, parts)))
    encoding = tokenizer.encode([word for part in parts for word in part][:_RUN_WORDS], is_pretokenized=True)
    return Example(encoding.ids, list(_tags(encoding.word_ids, starts)))


def _tags(word_ids: Sequence[int | None], starts: set[int]) -> Iterator[int]:
    for before, word in zip([None, *word_ids], word_ids, strict=False):
        yield UNTAUGHT if word is None or word == before else LABELS.index("start" if word in starts else "inside")


def _shift_for_recall(model: Any, tokenizer: Tokenizer, claims: Sequence[str]) -> float:
    shares = np.array([softmax(logits_of(model, tokenizer.encode(one).ids)[0, : len(KINDS)])[0] for one in claims])
    least = float(np.quantile(shares, 1 - _RECALL))
    return float(np.log((1 - least) / least))
