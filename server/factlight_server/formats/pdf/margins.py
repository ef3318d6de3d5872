"""Takes out what stands around a PDF's text: headers, footers, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from factlight_server.formats.pdf.lines import Line

_PAGE_NUMBER = re.compile(
    r"\W{0,3}(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?\W{0,3}", re.IGNORECASE
)
_MARGIN = 0.15
_OUTER_LINES = 3


def text_of(line: Line) -> str:
    return " ".join(word.text for word in line)


def bodies(pages: Sequence[list[Line]], heights: Sequence[float]) -> list[list[Line]]:
    pages = [_without_line_numbers(lines) for lines in pages]
    outer = [list(_outermost(lines, height)) for lines, height in zip(pages, heights, strict=True)]
    seen = Counter(mark for at, own in enumerate(outer) for mark in {one for line in own for one in _marks(line, at)})

    def is_furniture(line: Line, page: int) -> bool:
        return bool(_PAGE_NUMBER.fullmatch(text_of(line))) or any(seen[mark] > 1 for mark in _marks(line, page))

    dropped = {id(line) for at, own in enumerate(outer) for line in own if is_furniture(line, at)}
    return [[line for line in lines if id(line) not in dropped] for lines in pages]


def _outermost(lines: list[Line], height: float) -> Iterator[Line]:
    """Those in the margin that a gap parts from the body. A table's repeated header has none."""
    for sign in (1, -1):
        inward = sorted(lines, key=lambda line: sign * line[0].top)
        for count, (line, following) in enumerate(pairwise(inward[: _OUTER_LINES + 2]), 1):
            if (line[0].bottom if sign > 0 else height - line[0].top) > _MARGIN * height:
                break
            if abs(following[0].top - line[0].top) > 2 * line[0].height:
                yield from inward[:count]
                break
            # A full page leaves little room, but then the type is smaller.
            if line[0].height < 0.9 * following[0].height:
                yield from inward[:count]
                break


def _marks(line: Line, page: int) -> list[tuple[int, str]]:
    """What is the same on other pages: its place and its words, in which one number may count the pages."""
    text, place = text_of(line), round(line[0].top / 10)
    counted = [
        f"{text[: one.start()]}<{int(one[0]) - page}>{text[one.end() :]}" for one in re.finditer(r"\d{1,4}", text)
    ]
    return [(place, words) for words in (text, *counted[:5])]


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """They rise evenly, and stand to the left of all else. A table's column of numbers has a heading above it."""
    numbered = [line for line in lines if len(line[0].text) < 5 and line[0].text.isdecimal()]
    edge = min((line[0].right for line in numbered), default=0)
    numbered = [line for line in numbered if line[0].left < edge]
    steps = {int(second[0].text) - int(first[0].text) for first, second in pairwise(numbered)}
    if len(numbered) < 3 or steps not in ({1}, {5}, {10}):
        return lines
    ids, top, bottom = set(map(id, numbered)), numbered[0][0].top, numbered[-1][0].bottom
    near = [line[0] for line in lines if id(line) not in ids and top - 2 * line[0].height < line[0].top < bottom]
    if any(word.left < edge for word in near):
        return lines
    return [rest for line in lines if (rest := line[1:] if id(line) in ids else line)]
