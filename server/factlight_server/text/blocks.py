"""The structure of a text as people type it, or as Markdown gives it: headings, paragraphs, list items, table rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from factlight_server.text.words import keywords

Span = tuple[int, int]

PAGE_END = "\f"
LABELLED = re.compile(r"(?P<label>[^\W\d][^:.!?\n]{1,60}): (?P<value>\S.*)")

_MARKDOWN = MarkdownIt("zero").enable(["heading", "lheading", "table", "fence", "hr", "list", "blockquote"])
_MARKDOWN.disable(["inline", "text_join"])
_HAS_MARKDOWN = re.compile(r"^[ >]*+(?:#|```|~~~|[-=|:* ]{3,}+\r?$)", re.MULTILINE)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_UNSEEN = re.compile(
    r"(?<!~)~~(?=[^\s~])(?:(?!\n\n)[^~]){1,2000}(?<=\S)~~|<(del|s|strike)>[^<]{0,2000}</\1>|\f|^(?:> ?(?!\d))+", re.M
)
_ITEM = re.compile(r"(?:[-*+•▪◦‣●]|\d{1,2}[.)])\s")
_TIME = r"\d{1,2}[:.]\d\d(?::\d\d)?(?:\s?[APap]\.?[Mm]\.?)?"
_DAY = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_CHAT = re.compile(
    rf"\u200e?(?:\[(?:{_DAY},? )?{_TIME}(?:, {_DAY})?\] |{_DAY},? {_TIME} [-–] )(?P<speaker>[^:\n]{{1,40}}): "
)
_CORRECTION = re.compile(
    r"\W{0,3}(?:(?:correct|clarificat)ions?|corrected|errat(?:um|a)|corrigendum|update[d]?|amendment|editor.s note)"
    r"(?:[^:.]{0,30}:|\W*$| [-–—])|\W{0,3}(?:an earlier version of th|this \w+ (?:was|has been) (?:amend|correct))",
    re.IGNORECASE,
)
_ENDED = re.compile(r"[.!?:;…。।][\W_]{0,4}$")
_HEADING = re.compile(r"(?:\d[\d.]{0,8} )?(?=.{0,20}[^\W\d])[^.!?:;。।]{1,120}:?")
_HEADING_WORDS = 8
_WRAPPED_AT = range(55, 130)
# Under all of Markdown's: a line that only looks like a heading, and one that introduces a list.
_PLAIN, _LEAD_IN = 7, 8
# In characters. Such a line may be a stray one, which must not govern the rest of a book.
_PLAIN_REACH = 6000


class Block(NamedTuple):
    # `heading`, `paragraph`, `item`, `code`, `row`, or `header` for a table's first row.
    kind: str
    span: Span
    # What governs it, the outermost first: headings, the line that introduces its list, or who said it.
    above: tuple[Span, ...] = ()
    is_correction: bool = False


class Outline(NamedTuple):
    # The text at the same length, with spaces for what is struck out and for the breaks of wrapped lines.
    plain: str
    blocks: list[Block]


class _Line(NamedTuple):
    kind: str
    span: Span
    level: int = 0
    speaker: Span | None = None


def outline_of(text: str) -> Outline:
    plain = _UNSEEN.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), text)
    lines = [line for run in _runs(plain) for line in _unwrapped(plain, run)]
    pieces, at = [], 0
    for start, end in (line.span for line in lines if line.kind):
        pieces += [plain[at:start], re.sub(r"[\r\n]", " ", plain[start:end])]
        at = end
    plain = "".join([*pieces, plain[at:]])
    return Outline(plain, list(_governed(plain, lines)))


def goes_on(line: str, following: str, *, is_full: bool) -> bool:
    """Whether a line was only wrapped. It `is_full` if the next one's first word would not have fitted."""
    if following[:1].islower():
        return True
    if _ENDED.search(line) or LABELLED.match(following):
        return False
    last, first = line.split()[-1], following.split()[0]
    opens_sentence = first.istitle() and not keywords(first)
    return line.endswith(",") or (last.islower() and not keywords(last)) or (is_full and not opens_sentence)


def _runs(plain: str) -> Iterator[list[_Line]]:
    """The lines between empty ones. Each run ends with a line of no kind."""
    marked: dict[int, tuple[str, int]] = {}
    for token in _MARKDOWN.parse(plain) if _HAS_MARKDOWN.search(plain) else []:
        first, end = token.map or (0, 0)
        if token.type == "heading_open":
            marked |= {end - 1: ("", 0), max(first, end - 2): ("heading", int(token.tag[1]))}
        elif token.type == "table_open":
            marked |= dict.fromkeys(range(first, end), ("row", 0)) | {first: ("header", 0), first + 1: ("", 0)}
        elif token.type in ("hr", "fence"):
            is_closed = token.type == "hr" or token.content.count("\n") + 2 == end - first
            marked |= dict.fromkeys(range(first, end), ("code" if is_closed else "paragraph", 0))
            marked |= dict.fromkeys((first, end - 1) if is_closed else (first,), ("", 0))
    run: list[_Line] = []
    for number, found in enumerate(_LINE.finditer(plain + "\n")):
        kind, level = marked.get(number, ("item" if _ITEM.match(found[1].lstrip()) else "paragraph", 0))
        words = found[1].strip("# \t" if kind == "heading" else None)
        start = found.start() + found[1].find(words)
        if not (kind and words):
            yield [*run, _Line("", (start, start))]
            run = []
        elif chat := _CHAT.match(plain, start, start + len(words)):
            run.append(_Line("paragraph", (chat.end(), start + len(words)), speaker=chat.span("speaker")))
        else:
            run.append(_Line(kind, (start, start + len(words)), level))


def _unwrapped(plain: str, run: Sequence[_Line]) -> list[_Line]:
    width = max(end - start for _, (start, end), *_ in run)
    lines = list(run[:1])
    for before, line in pairwise(run):
        words, following = plain[slice(*before.span)], plain[slice(*line.span)]
        is_full = len(run) > 3 and width in _WRAPPED_AT and len(words) + len(following.partition(" ")[0]) >= width - 1
        may_join = line.kind == "paragraph" and not line.speaker and before.kind in ("paragraph", "item")
        if may_join and goes_on(words, following, is_full=is_full):
            lines[-1] = lines[-1]._replace(span=(lines[-1].span[0], line.span[1]))
        else:
            lines.append(line)
    return lines


def _governed(plain: str, lines: Sequence[_Line]) -> Iterator[Block]:
    filled = [at for at, line in enumerate(lines) if line.kind]
    is_spaced = any(second - first > 1 for first, second in pairwise(filled))
    above: list[tuple[int, Span]] = []
    under_heading = False
    for at, following in zip(filled, [*filled[1:], None], strict=False):
        line, words = lines[at], plain[slice(*lines[at].span)]
        level = line.level
        if line.kind == "paragraph" and following and not line.speaker:
            stands_apart = not (at and lines[at - 1].kind)
            if words.rstrip("*_").endswith(":") and lines[following].kind == "item":
                level = _LEAD_IN
            elif (stands_apart or not is_spaced) and _is_heading(words, is_alone=stands_apart and following > at + 1):
                level = _PLAIN
        if line.kind != "item" and above and above[-1][0] == _LEAD_IN:
            above.pop()
        above = [one for one in above if one[0] != _PLAIN or line.span[0] - one[1][1] < _PLAIN_REACH]
        if level == _PLAIN:
            # Of several such lines in a row, the last is the one that later ones take the place of.
            above = above[:-1] if above and above[-1][0] == _PLAIN and not under_heading else above[-3:]
        elif level:
            above = [one for one in above if one[0] < level]
        spans = (*(span for _, span in above), *filter(None, [line.speaker]))
        is_correction = any(_CORRECTION.match(plain, *span) for span in (*spans[-1:], line.span))
        yield Block("heading" if 0 < level < _LEAD_IN else line.kind, line.span, spans, is_correction)
        above += [(level, line.span)] if level else []
        under_heading = level == _PLAIN


def _is_heading(line: str, *, is_alone: bool) -> bool:
    may_be = len(line.split()) <= _HEADING_WORDS and not line.endswith(",") and _HEADING.fullmatch(line.strip("*_"))
    return bool(may_be) and (is_alone or not any(map(str.isdecimal, line)))
