"""A text's sentences, each with its kind: a claim, or something that sources cannot settle."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from factlight_server.models.sentences import kinds_of, spans_of
from factlight_server.models.session import TextModel
from factlight_server.models.wording.detector import PLANTED, detector
from factlight_server.stages.evidence.thresholds import CLAIM_FROM
from factlight_server.text.assertions import asks_if_true, assertion
from factlight_server.text.grammar import has_question_mark
from factlight_server.text.scripts import words_in_any_script
from factlight_server.text.words import sentence_spans

MAX_SENTENCES = 600
_READ_CHARS = 100_000
_FOREIGN_CLAIM_WORDS = 3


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
    cut = spans_of(model, text[:_READ_CHARS]) if model else sentence_spans(text[:_READ_CHARS], language)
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
