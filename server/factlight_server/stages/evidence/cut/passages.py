"""A document's passages, and the words that a model is given for them. Training and serving both cut here."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.thresholds import (
    AFTERWORD_CHARS,
    HEADING_WORDS,
    LONE_AFTERWORD_CHARS,
    QUOTATION_SENTENCES,
    TITLE_CHARS,
    WHOLE_CHARS,
)
from factlight_server.text.letters import plain_letters
from factlight_server.text.powers import with_powers_written_out
from factlight_server.text.words import sentence_spans

Span = tuple[int, int]

_LEANS_BACK = re.compile(r"[\W_]{0,3}(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|But|However)\b")
_QUOTE_MARK = re.compile('["“”„«»]')
_HEADING = re.compile(r"[^.!?:;。।\d]+:?")


class Passage(NamedTuple):
    """Places in a document's text."""

    sentence: Span
    # The sentence, the heading above it, and the neighbours that say who "he" is or that it is false.
    context: tuple[Span, ...]


@lru_cache(64)
def cut(text: str, language: str) -> list[Passage]:
    spans = list(sentence_spans(text, language))
    if spans and spans[-1][1] - spans[0][0] <= WHOLE_CHARS:
        return [Passage(whole := (spans[0][0], spans[-1][1]), (whole,))]
    opens_line = [not at or "\n" in text[spans[at - 1][1] : start] for at, (start, _) in enumerate(spans)]
    passages: list[Passage] = []
    heading: list[Span] = []
    for at, span in enumerate(spans):
        words, context = text[slice(*span)], [*heading, span]
        if at and (text[spans[at - 1][1] - 1] == ":" or (_LEANS_BACK.match(words) and not opens_line[at])):
            context.append(spans[at - 1])
        for start, end in spans[at + 1 : at + 2]:
            if end - start <= (LONE_AFTERWORD_CHARS if opens_line[at + 1] else AFTERWORD_CHARS):
                context.append((start, end))
            if opens_line[at] and opens_line[at + 1] and _is_heading(words):
                heading, context = [span], [span, (start, end)]
        context += _rest_of_quotation(text, spans, opens_line, at)
        passages.append(Passage(span, tuple(sorted(set(context)))))
    return passages


def slices(document: Candidate, passages: Sequence[Passage]) -> list[str]:
    """All that is read for these passages, in the document's order. Neighbours are joined."""
    spans: list[Span] = []
    for start, end in sorted({span for passage in passages for span in passage.context}):
        spans.append((spans.pop()[0] if spans and not document.text[spans[-1][1] : start].strip() else start, end))
    return [document.text[start:end] for start, end in spans]


def titled(title: str | None, passage: str) -> str:
    """What the reader is given. A page often names its subject only in its title."""
    whole = f"Title: {title[:TITLE_CHARS]}. Text: {passage}" if title else passage
    return " ".join(with_powers_written_out(plain_letters(whole)).split())


def _rest_of_quotation(text: str, spans: Sequence[Span], opens_line: Sequence[bool], at: int) -> list[Span]:
    """If the sentence is in one that goes on: its end, and the short sentence after it, which may take it back."""
    first = next(one for one in range(at, -1, -1) if opens_line[one] or one <= at - QUOTATION_SENTENCES)
    for last in range(at, min(len(spans), at + QUOTATION_SENTENCES)):
        if last > at and opens_line[last]:
            break
        if len(_QUOTE_MARK.findall(text, spans[first][0], spans[last][1])) % 2 == 0:
            after = [(start, end) for start, end in spans[last + 1 : last + 2] if end - start <= LONE_AFTERWORD_CHARS]
            return [spans[last], *after] if after and last > at else []
    return []


def _is_heading(line: str) -> bool:
    return len(line.split()) <= HEADING_WORDS and _HEADING.fullmatch(line) is not None
