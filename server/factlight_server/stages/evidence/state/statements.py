"""A text's sentences, each with its kind: a claim, or something that sources cannot settle."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from factlight_server.models.sentences import kinds_of, spans_of
from factlight_server.models.session import TextModel
from factlight_server.models.wording.detector import PLANTED, detector
from factlight_server.stages.evidence.thresholds import CLAIM_FROM
from factlight_server.text.assertions import asks_if_true, assertion
from factlight_server.text.blocks import Block, Span, outline_of
from factlight_server.text.cells import Cell, Table, cells_in
from factlight_server.text.grammar import has_question_mark
from factlight_server.text.inline import without_citation_marks, without_markup
from factlight_server.text.scripts import words_in_any_script
from factlight_server.text.words import sentence_spans

MAX_SENTENCES = 600
READ_CHARS = 100_000
_FOREIGN_CLAIM_WORDS = 3
# A heading or an item of so few words is no sentence.
_PHRASE_WORDS = 4
_SOURCES = re.compile(r"\W{0,4}(?:sources?|references|citations)\W{0,4}$", re.IGNORECASE)
# A line that names a source, a writer or a picture.
_CREDIT = re.compile(
    r"\W{0,4}(?i:sources?|references|photo(?:graph)?|image|picture|credit|caption)(?: \w+)?\W{0,2}:"
    r"|\[\^?\d{1,3}\]:? .{0,200}(?:https?://|\.\w{3,4}\b)"
    r"|By [A-Z][\w.'’-]{0,20}(?: [A-Z][\w.'’-]{0,20}){1,3}(?:(?:, | and | \| )[^.!?]{0,60})?$"
)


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
    heading: str = ""


class _Said(NamedTuple):
    span: Span
    # Empty where the text's structure shows that it states nothing.
    words: str
    heading: str = ""


def read_statements(
    model: TextModel | None,
    text: str,
    language: str = "en",
    *,
    is_headline: bool = False,
    stated: Callable[[str], str | None] = lambda _: None,
    is_remark: Callable[[str], bool] | None = None,
) -> list[Statement]:
    """The first `MAX_SENTENCES`. Each is a slice of `text`. The model knows only English, and is None otherwise.

    `stated` gives the statement that a question asks about, where questions are to be answered. With `is_remark`,
    every sentence that is no remark is a claim: the future, advice, and an opinion with a fact in it.
    """
    whole = [_Said((0, len(text)), without_markup(text))][: len(text)]
    found = whole if is_headline else list(islice(_sentences(model, text[:READ_CHARS], language), MAX_SENTENCES))
    said = [assertion(one.words) for one in found]
    # "Is that right?" asks about the sentence before.
    asked = [None if asks_if_true(one) else stated(one) for one in said]
    claims = [question or one for one, question in zip(said, asked, strict=True)]
    kinds = kinds_of(model, claims) if model else list(map(_by_length, claims))
    statements: list[Statement] = []
    paragraph = before = 0
    for ((start, end), words, heading), claim, shares, question in zip(found, claims, kinds, asked, strict=True):
        paragraph += bool(statements) and "\n" in text[before:start]
        before = end
        kind, is_asked = _kind(claim, shares, is_remark), bool(question) or asks_if_true(words)
        statements.append(Statement(start, text[start:end], paragraph, claim, *kind, is_asked, heading))
    return statements


def _sentences(model: TextModel | None, text: str, language: str) -> Iterator[_Said]:
    plain, blocks = outline_of(text)

    def words_in(span: Span) -> str:
        return without_markup(without_citation_marks(plain[slice(*span)])).strip()

    def lead_in(block: Block) -> str:
        """That of an item which only completes it."""
        above, own = words_in(block.above[-1]) if block.kind == "item" and block.above else "", words_in(block.span)
        is_phrase = own[:1].islower() or (len(own.split()) <= _PHRASE_WORDS and not own.endswith("."))
        return above if above.endswith(":") and is_phrase else ""

    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        own, above = words_in(block.span), [words_in(span) for span in block.above]
        is_label = block.kind == "heading" and len(own.split()) <= _PHRASE_WORDS and not any(map(str.isdecimal, own))
        is_source = _CREDIT.match(plain, *block.span) or any(map(_SOURCES.match, above[-1:]))
        is_completed = following and following.above[-1:] == (block.span,) and lead_in(following)
        if block.kind == "header":
            header = cells_in(own)
        if block.kind == "row":
            table = Table(header, [], [(*cells_in(own), *[""] * len(header))[: len(header)]])
            yield _Said(block.span, Cell(table, 0, None).words)
        elif (
            block.kind in ("header", "code")
            or (is_label and text[: block.span[0]].endswith("# "))
            or is_source
            or is_completed
        ):
            yield _Said(block.span, "")
        else:
            start, words = block.span[0], plain[slice(*block.span)]
            for first, last in spans_of(model, words) if model else sentence_spans(words, language):
                span = start + first, start + last
                # A citation mark after a full stop is no sentence.
                if said := words_in(span):
                    yield _Said(span, f"{lead_in(block)} {said}".strip(), "".join(above[-1:]).rstrip(":"))


def _by_length(claim: str) -> dict[str, float]:
    is_long = len(words_in_any_script(claim)) >= _FOREIGN_CLAIM_WORDS
    return {"claim": float(is_long), "no_claim": float(not is_long)}


def _kind(claim: str, shares: dict[str, float], is_remark: Callable[[str], bool] | None) -> tuple[str, float]:
    if has_question_mark(claim):
        return "question", 0
    kind = "claim" if shares["claim"] >= CLAIM_FROM else max(shares.keys() - {"claim"}, key=lambda one: shares[one])
    is_fragment = len(words_in_any_script(claim)) < 2
    if is_remark and (any(map(str.isdecimal, claim)) or not (is_fragment or is_remark(claim))):
        return "claim", shares["claim"]
    if not claim or (kind != "greeting" and (is_fragment or detector(PLANTED).fires(claim))):
        return "no_claim", 0
    return kind, shares["claim"]
