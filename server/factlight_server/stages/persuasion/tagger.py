"""Marks persuasive wording with a small trained model. Training cuts its texts into the same windows."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from factlight_server.models.session import Floats, TextModel, softmax
from factlight_server.text.words import sentence_spans

WINDOW_CHARS = 700
# The first label of the model. Its bias is set so that a word is marked when this has under half of the probability.
UNMARKED = "O"
# Unmarked words that a span may run across.
_GAP_WORDS = 2


class Word(NamedTuple):
    start: int
    end: int
    logits: Floats


class Mark(NamedTuple):
    start: int
    end: int
    technique: str


def windows(text: str, size: int = WINDOW_CHARS) -> list[tuple[int, int]]:
    """Runs of whole sentences."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        spans.append((spans.pop()[0] if spans and end - spans[-1][0] <= size else start, end))
    return spans


def find_marks(model: TextModel, text: str) -> Iterator[Mark]:
    for start, end in windows(text):
        encoding = model.tokenizer.encode(text[start:end])
        words = words_of(encoding, model.run_ids(encoding.ids), start)
        yield from marks_in(text, words, model.manifest.labels)


def words_of(encoding: Encoding, logits: Floats, offset: int) -> list[Word]:
    numbers = sorted({word for word in encoding.word_ids if word is not None})
    spans = [(encoding.word_to_chars(word), slice(*encoding.word_to_tokens(word))) for word in numbers]
    return [Word(offset + start, offset + end, logits[tokens].mean(axis=0)) for (start, end), tokens in spans]


def marks_in(text: str, words: list[Word], labels: list[str]) -> Iterator[Mark]:
    if not words:
        return
    shares = np.stack([softmax(word.logits) for word in words])
    marked = np.flatnonzero(shares[:, 0] < 0.5)
    parted = [
        at - before > _GAP_WORDS + 1 or "\n" in text[words[before].start : words[at].end]
        for before, at in zip([*marked[:1], *marked], marked, strict=False)
    ]
    for _, run in groupby(zip(np.cumsum(parted), marked, strict=True), key=lambda pair: pair[0]):
        inside = [at for _, at in run if any(map(str.isalnum, text[words[at].start : words[at].end]))]
        if inside:
            technique = labels[1 + shares[inside, 1:].sum(axis=0).argmax()]
            yield Mark(words[inside[0]].start, words[inside[-1]].end, technique)
