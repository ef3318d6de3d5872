"""A document's passages, and the words that a model is given for them. Training and serving both cut here."""

import re
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cachetools import LRUCache, cached

from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.thresholds import (
    AFTERWORD_CHARS,
    CAPTION_CHARS,
    LONE_AFTERWORD_CHARS,
    QUOTATION_SENTENCES,
    TITLE_CHARS,
    WHOLE_CHARS,
)
from factlight_server.text.blocks import PAGE_END, Block, Span, outline_of
from factlight_server.text.cells import Cell, Table, cells_in
from factlight_server.text.inline import without_markup
from factlight_server.text.letters import plain_letters
from factlight_server.text.powers import with_powers_written_out
from factlight_server.text.words import sentence_spans

# The sentences of one check, and the checks of one library, share their documents.
PASSAGES_KEPT = 300_000

_LEANS_BACK = re.compile(r"[\W_]{0,3}(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|But|However)\b")
_QUOTE_MARK = re.compile('["“”„«»]')


class Passage(NamedTuple):
    """Places in a document's text."""

    # Or a cell's row.
    sentence: Span
    # The sentence, and the neighbours that say who "he" is or that it is false. For a cell, the table's header too.
    context: tuple[Span, ...]
    above: tuple[Span, ...] = ()
    cell: Cell | None = None
    is_correction: bool = False


@cached(LRUCache(PASSAGES_KEPT, lambda passages: len(passages) + 1), lock=threading.Lock())
def cut(text: str, language: str) -> list[Passage]:
    plain, blocks = outline_of(text)
    sentences = [
        (block, (block.span[0] + start, block.span[0] + end))
        for block in blocks
        if block.kind not in ("header", "row")
        for start, end in sentence_spans(plain[slice(*block.span)], language)
    ]
    is_plain = all(block.kind in ("paragraph", "item") and not (block.above or block.is_correction) for block in blocks)
    if (
        sentences
        and is_plain
        and PAGE_END not in text.rstrip()
        and sentences[-1][1][1] - sentences[0][1][0] <= WHOLE_CHARS
    ):
        return [Passage(whole := (sentences[0][1][0], sentences[-1][1][1]), (whole,))]
    return [*_of_sentences(plain, sentences), *_of_cells(plain, blocks)]


def slices(document: Candidate, passages: Sequence[Passage]) -> list[str]:
    """All that is read for these passages, in the document's order. Neighbours are joined."""
    spans = [span for passage in passages for span in (*passage.above, *passage.context)]
    return [document.text[start:end] for start, end in _joined(document.text, spans)]


def words_of(document: Candidate, passages: Sequence[Passage]) -> str:
    """The same for a model: each sentence after the headings that govern it, and each cell with its row and column."""
    parts: list[tuple[Span, str]] = []
    for passage in passages:
        parts += [(span, without_markup(document.text[slice(*span)]).rstrip(":") + ":") for span in passage.above]
        spans = passage.context[:-2] if passage.cell else passage.context
        parts += [(span, without_markup(document.text[slice(*span)])) for span in spans]
        parts += [(passage.sentence, passage.cell.words)] if passage.cell else []
    headings = {span for passage in passages for span in passage.above}
    kept = sorted({(span, words) for span, words in parts if span not in headings or words.endswith(":")})
    return " ".join(words for _, words in kept)


def sentence_of(document: Candidate, passage: Passage) -> str:
    return passage.cell.words if passage.cell else without_markup(document.text[slice(*passage.sentence)])


def place_of(document: Candidate, passage: Passage) -> str | None:
    """Where a person finds it: its page, its heading and its cell, as far as it has them."""
    text, (start, end) = document.text, passage.sentence
    page = [f"page {1 + text.count(PAGE_END, 0, end if passage.cell else start)}"] if PAGE_END in text else []
    heading = [without_markup(text[slice(*span)]).rstrip(":") for span in passage.above[-1:]]
    under = [f"under “{' '.join(one.split())[:TITLE_CHARS]}”" for one in heading if one != document.title]
    return ", ".join([*page, *under, *([passage.cell.place] if passage.cell else [])]) or None


def titled(title: str | None, passage: str) -> str:
    """What the reader is given. A page often names its subject only in its title."""
    whole = f"Title: {title[:TITLE_CHARS]}. Text: {passage}" if title else passage
    return " ".join(with_powers_written_out(plain_letters(whole)).split())


def _joined(text: str, spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(set(spans)):
        is_next = joined and not text[joined[-1][1] : start][:1000].strip()
        joined.append((joined.pop()[0] if is_next else start, end))
    return joined


def _of_sentences(plain: str, sentences: Sequence[tuple[Block, Span]]) -> Iterator[Passage]:
    spans = [span for _, span in sentences]
    opens = [not at or block != sentences[at - 1][0] for at, (block, _) in enumerate(sentences)]
    for at, (block, span) in enumerate(sentences):
        context = [span]
        is_introduced = at and plain[spans[at - 1][1] - 1] == ":"
        if is_introduced or (not opens[at] and (block.is_correction or _LEANS_BACK.match(plain, span[0]))):
            context.append(spans[at - 1])
        for following, (start, end) in sentences[at + 1 : at + 2]:
            is_short = end - start <= (LONE_AFTERWORD_CHARS if opens[at + 1] else AFTERWORD_CHARS)
            is_apart = following.kind == "heading" or following.is_correction != block.is_correction
            context += [(start, end)] if block.kind == "heading" or (is_short and not is_apart) else []
        context += _rest_of_quotation(plain, spans, opens, at)
        yield Passage(span, tuple(sorted(set(context))), block.above, None, block.is_correction)


def _of_cells(plain: str, blocks: Sequence[Block]) -> Iterator[Passage]:
    rows: list[tuple[Table, int, Block, tuple[Span, ...]]] = []
    for at, block in enumerate(blocks):
        if block.kind == "header":
            before = [one for one in blocks[max(0, at - 2) : at] if one.kind in ("paragraph", "heading")]
            captions = [one.span for one in before if one.span[1] - one.span[0] <= CAPTION_CHARS]
            table = Table(cells_in(plain[slice(*block.span)]), [plain[slice(*span)] for span in reversed(captions)])
            context = (*captions[-1:], block.span)
        elif block.kind == "row":
            table.rows.append((*cells_in(plain[slice(*block.span)]), *[""] * len(table.header))[: len(table.header)])
            rows.append((table, len(table.rows) - 1, block, context))
    for table, row, block, context in rows:
        for cell in table.cells(row):
            yield Passage(block.span, (*context, block.span), block.above, cell, block.is_correction)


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
