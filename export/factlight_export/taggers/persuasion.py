"""`factlight train persuasion`."""

import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from tokenizers import Tokenizer

from factlight_export.fitting import UNTAUGHT, Example
from factlight_export.hub import download
from factlight_export.taggers.model import batches_of, logits_of, save_tagger, shift_label, trained_tagger
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import PERSUASION
from factlight_server.models.session import read_tokenizer
from factlight_server.stages.persuasion.tagger import UNMARKED, WINDOW_CHARS, Mark, marks_in, windows, words_of
from factlight_server.stages.persuasion.taxonomy import TECHNIQUES

# PTC's names for techniques. Where it merges several, the commonest of them stands for all.
_OF_PTC = {
    "Name_Calling,Labeling": "Name_Calling-Labeling",
    "Exaggeration,Minimisation": "Exaggeration-Minimisation",
    "Appeal_to_fear-prejudice": "Appeal_to_Fear-Prejudice",
    "Flag-Waving": "Flag_Waving",
    "Black-and-White_Fallacy": "False_Dilemma-No_Choice",
    "Thought-terminating_Cliches": "Conversation_Killer",
    "Whataboutism,Straw_Men,Red_Herring": "Whataboutism",
    "Bandwagon,Reductio_ad_hitlerum": "Guilt_by_Association",
}
_TOKENS = 256
_PASSES = 3
_BATCH_TOKENS = 1200
_LEARNING_RATE = 6e-4
_CALIBRATION_EVERY = 8


class _Span(msgspec.Struct):
    start: int
    end: int
    technique: str


class Article(msgspec.Struct):
    text: str
    spans: list[_Span]

    @property
    def marks(self) -> list[Mark]:
        return [Mark(span.start, span.end, _OF_PTC.get(span.technique, span.technique)) for span in self.spans]


def read_articles(files: Sequence[Path]) -> Iterator[Article]:
    for row in (row for path in files for row in read_rows(path)):
        try:
            article = msgspec.convert(row.fields, Article)
        except msgspec.ValidationError as error:
            raise row.error(f"needs `text`, and `spans` with `start`, `end` and `technique`: {error}") from error
        if unknown := {mark.technique for mark in article.marks} - TECHNIQUES.keys():
            raise row.error(f"{min(unknown)!r} is no technique of PTC or of SemEval-2023")
        yield article


def train_persuasion(files: Sequence[Path], out: Path) -> None:
    articles = list(read_articles(files))
    held_out = articles[::_CALIBRATION_EVERY]
    taught = [article for at, article in enumerate(articles) if at % _CALIBRATION_EVERY]
    if not all(any(article.spans for article in part) for part in (held_out, taught)):
        raise InvalidInput("Too few articles have spans: every eighth is held out to set the threshold.")
    labels = [UNMARKED, *sorted({mark.technique for article in articles for mark in article.marks})]
    tokenizer, draw = read_tokenizer(download(PERSUASION.base, PERSUASION.revision), _TOKENS), random.Random(0)
    batches = []
    for _ in range(_PASSES):
        examples = [example for article in taught for example in _examples(article, labels, tokenizer, draw)]
        batches += batches_of(examples, _BATCH_TOKENS, draw)
    model = trained_tagger(PERSUASION, labels, batches, _LEARNING_RATE, out)
    f1, shift = _best_shift(model, tokenizer, labels, held_out)
    print(f"F1 over the marked characters of {len(held_out)} held-out articles: {100 * f1:.1f}", file=sys.stderr)
    shift_label(model, 0, shift)
    save_tagger(model, PERSUASION, labels, _TOKENS, out, held_out_f1=f1)


def characters(marks: Iterable[Mark], article: int) -> set[tuple[int, int]]:
    return {(article, at) for mark in marks for at in range(mark.start, mark.end)}


def _examples(article: Article, labels: list[str], tokenizer: Tokenizer, draw: random.Random) -> Iterator[Example]:
    """Where spans overlap, the shorter one gives the label."""
    of_characters = np.zeros(len(article.text) + 1, int)
    for mark in sorted(article.marks, key=lambda mark: mark.start - mark.end):
        of_characters[mark.start : mark.end] = labels.index(mark.technique)
    for start, end in windows(article.text, draw.randint(WINDOW_CHARS // 2, WINDOW_CHARS)):
        encoding = tokenizer.encode(article.text[start:end])
        tags = [int(of_characters[start + first]) if last > first else UNTAUGHT for first, last in encoding.offsets]
        yield Example(encoding.ids, tags)


def _best_shift(model: Any, tokenizer: Tokenizer, labels: list[str], articles: list[Article]) -> tuple[float, float]:
    read = []
    for number, article in enumerate(articles):
        for start, end in windows(article.text):
            encoding = tokenizer.encode(article.text[start:end])
            read.append((number, words_of(encoding, logits_of(model, encoding.ids), start)))
    gold = set().union(*(characters(article.marks, number) for number, article in enumerate(articles)))

    def f1(shift: float) -> float:
        bias, found = np.eye(len(labels), dtype=np.float32)[0] * np.float32(shift), set()
        for number, words in read:
            shifted = [word._replace(logits=word.logits + bias) for word in words]
            found |= characters(marks_in(articles[number].text, shifted, labels), number)
        return 2 * len(found & gold) / (len(found) + len(gold))

    return max((f1(-step / 4), -step / 4) for step in range(12))
