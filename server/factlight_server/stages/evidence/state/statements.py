"""A text's sentences, each with its kind: a claim, or something that sources cannot settle."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from factlight_server.models.sentences import kinds_of, sentence_starts
from factlight_server.models.session import TextModel
from factlight_server.models.wording.detector import PLANTED, detector
from factlight_server.stages.evidence.thresholds import CLAIM_FROM
from factlight_server.text.assertions import asks_if_true, assertion
from factlight_server.text.grammar import has_question_mark
from factlight_server.text.scripts import words_in_any_script
from factlight_server.text.words import MAX_PASSAGE_CHARS, sentence_spans

MAX_SENTENCES = 600
_READ_CHARS = 100_000
_FOREIGN_CLAIM_WORDS = 3
# Fewer words than this without a full stop are one sentence, such as a heading.
_RUN_ON_WORDS = 16
_WORDS_TO_A_COMMA = 30
_ENDED = re.compile(r"[.!?…。][\W_]{0,8}$")


class Statement(NamedTuple):
    start: int
    text: str
    paragraph: int
    # What it states, in plain letters and without ornament.
    claim: str
    # `claim`, `opinion`, `question`, `greeting`, or `no_claim` for a fragment or a line that addresses a model.
    kind: str
    p_claim: float
    # Whether it asks if something is true.
    is_asked: bool = False


def read_statements(
    model: TextModel | None,
    text: str,
    language: str = "en",
    *,
    is_headline: bool = False,
    stated: Callable[[str], str | None] = lambda _: None,
) -> list[Statement]:
    """The first `MAX_SENTENCES`. Each is a slice of `text`. The model knows only English, and is None otherwise.

    `stated` gives the statement that a question asks about, where questions are to be answered.
    """
    cut = _spans(model, text[:_READ_CHARS]) if model else sentence_spans(text[:_READ_CHARS], language)
    spans = [(0, len(text))][: len(text)] if is_headline else list(islice(cut, MAX_SENTENCES))
    said = [assertion(text[start:end]) for start, end in spans]
    # "Is that right?" asks about the sentence before.
    asked = [None if asks_if_true(one) else stated(one) for one in said]
    claims = [question or one for one, question in zip(said, asked, strict=True)]
    kinds = kinds_of(model, claims) if model else list(map(_by_length, claims))
    statements: list[Statement] = []
    paragraph = before = 0
    for (start, end), claim, shares, question in zip(spans, claims, kinds, asked, strict=True):
        paragraph += bool(statements) and "\n" in text[before:start]
        before = end
        is_asked = bool(question) or asks_if_true(text[start:end])
        statements.append(Statement(start, text[start:end], paragraph, claim, *_kind(claim, shares), is_asked))
    return statements


def _by_length(claim: str) -> dict[str, float]:
    is_long = len(words_in_any_script(claim)) >= _FOREIGN_CLAIM_WORDS
    return {"claim": float(is_long), "no_claim": float(not is_long)}


def _kind(claim: str, shares: dict[str, float]) -> tuple[str, float]:
    if has_question_mark(claim):
        return "question", 0
    kind = "claim" if shares["claim"] >= CLAIM_FROM else max(shares.keys() - {"claim"}, key=lambda one: shares[one])
    if kind != "greeting" and (len(words_in_any_script(claim)) < 2 or detector(PLANTED).fires(claim)):
        return "no_claim", 0
    return kind, shares["claim"]


def _spans(model: TextModel, text: str) -> Iterator[tuple[int, int]]:
    for start, end in _with_cuts_mended(text):
        run = text[start:end]
        count = len(run.split())
        is_run_on = count >= _RUN_ON_WORDS and not _ENDED.search(run) and run.count(", ") * _WORDS_TO_A_COMMA < count
        inner = sentence_starts(model, run) if is_run_on else []
        for first, last in pairwise([0, *inner, len(run)]):
            piece = run[first:last].rstrip()
            is_whole = len(piece) <= 2 * MAX_PASSAGE_CHARS
            for own_start, own_end in [(0, len(piece))] if is_whole else sentence_spans(piece):
                yield start + first + own_start, start + first + own_end


def _with_cuts_mended(text: str) -> list[tuple[int, int]]:
    """The splitter cuts a long run of words at a fixed length, wherever that falls."""
    spans: list[tuple[int, int]] = []
    was_cut = False
    for start, end in sentence_spans(text):
        spans.append((spans.pop()[0] if was_cut and "\n\n" not in text[spans[-1][1] : start] else start, end))
        was_cut = end - start > MAX_PASSAGE_CHARS - 40 and not _ENDED.search(text[start:end])
    return spans
