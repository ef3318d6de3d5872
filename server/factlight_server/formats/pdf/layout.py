"""A page's lines as boxes of text, and boxes that stand side by side as the rows of a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from factlight_server.formats.pdf.lines import Line
from factlight_server.formats.pdf.margins import text_of

BULLET = re.compile(r"[-–*•▪◦‣●·\uf000-\uf0ff]|\(?(?:\d{1,2}|[a-z])[.)]")
# In heights of a line: the gap between two cells, between two lines of one box, and between two rows.
_CELL_GAP, _LINE_GAP, _ROW_GAP = 0.6, 0.6, 3
_PROSE_WORDS = 5


@dataclass
class Box:
    lines: list[Line]
    left: float
    right: float

    @property
    def top(self) -> float:
        return self.lines[0][0].top

    @property
    def bottom(self) -> float:
        return self.lines[-1][0].bottom

    def overlap(self, left: float, right: float) -> float:
        return min(self.right, right) - max(self.left, left)


# Each row has the boxes of each column.
Table = list[list[list[Box]]]


def laid_out(lines: Sequence[Line]) -> Iterator[Box | Table]:
    rows: list[list[Box]] = []
    for box in _boxes(lines):
        row = rows[-1] if rows else []
        is_beside = row and box.left >= row[-1].right and box.top < max(one.bottom for one in row)
        if is_beside and box.bottom > min(one.top for one in row):
            row.append(box)
        else:
            rows.append([box])
    run: list[list[Box]] = []
    for row, following in zip(rows, [*rows[1:], []], strict=False):
        is_near = bool(run) and row[0].top - run[-1][0].top > 0 and _gap(run[-1], row) < _ROW_GAP
        # A row of one short cell may name the rows under it.
        is_section = is_near and len(following) > 2 and len(row[0].lines) == 1 and len(row[0].lines[0]) <= 3
        if run and not (is_near and (len(row) > 1 or is_section)):
            yield from _table_or_text(run)
            run = []
        if len(row) > 1 or is_section:
            run.append(row)
        else:
            yield row[0]
    yield from _table_or_text(run)


def _gap(row: list[Box], following: list[Box]) -> float:
    return (min(box.top for box in following) - max(box.bottom for box in row)) / following[0].lines[0][0].height


def _boxes(lines: Sequence[Line]) -> list[Box]:
    boxes: list[Box] = []
    for piece in (piece for line in lines for piece in _pieces(line)):
        first, left, right = piece[0], min(word.left for word in piece), max(word.right for word in piece)
        last = boxes[-1].lines[-1][0] if boxes else None
        is_below = last and last.top < first.top and first.top - last.bottom < _LINE_GAP * first.height
        if last and is_below and boxes[-1].overlap(left, right) > 0 and abs(last.height / first.height - 1) < 0.12:
            boxes[-1] = Box([*boxes[-1].lines, piece], min(left, boxes[-1].left), max(right, boxes[-1].right))
        else:
            boxes.append(Box([piece], left, right))
    return [part for box, following in zip(boxes, [*boxes[1:], None], strict=False) for part in _parted(box, following)]


def _parted(box: Box, following: Box | None) -> list[Box]:
    """A line of text close above a table has taken the table's first cell with it."""
    if following and len(box.lines) > 1 and following.left < box.right and following.top < box.bottom:
        count = 1 + max(at for at, line in enumerate(box.lines) if not at or line[-1].right > following.left)
        if box.lines[count:] and following.top > box.lines[count - 1][0].top:
            parts = box.lines[:count], box.lines[count:]
            return [Box(own, min(one[0].left for one in own), max(one[-1].right for one in own)) for own in parts]
    return [box]


def _pieces(line: Line) -> Iterator[Line]:
    gaps = [(second.left - first.right) / max(1, first.height) for first, second in pairwise(line)]
    is_justified = len(gaps) > 1 and max(gaps) < 1.15 * min(gaps) and all(word.follows_space for word in line[1:])
    is_justified = is_justified and mean(any(map(str.isalpha, word.text)) for word in line) > 0.6
    starts = [at for at, gap in enumerate(gaps, 1) if gap > _CELL_GAP and not is_justified]
    starts = [at for at in starts if at > 1 or not BULLET.fullmatch(line[0].text)]
    return (line[start:end] for start, end in pairwise([0, *starts, len(line)]))


def _table_or_text(rows: list[list[Box]]) -> Iterator[Box | Table]:
    if len(rows) < 2:
        yield from (box for row in rows for box in row)
        return
    widest = [row for row in rows if len(row) == max(map(len, rows))]
    columns = [(min(box.left for box in own), max(box.right for box in own)) for own in zip(*widest, strict=True)]
    table: Table = [[[] for _ in columns] for _ in rows]
    for cells, row in zip(table, rows, strict=True):
        for at, box in enumerate(row):
            for column in [at] if len(row) == len(columns) else _columns_under(box, columns):
                cells[column].append(box)
    # Two columns of prose that were drawn line by line.
    texts = [text_of(line) for row in rows for box in row for line in box.lines[:1]]
    is_prose = (
        mean(len(text.split()) for text in texts) >= _PROSE_WORDS and mean(one[0].islower() for one in texts) > 0.3
    )
    if not is_prose:
        yield table
        return
    for down in zip(*table, strict=True):
        yield from _boxes([line for boxes in down for box in boxes for line in box.lines])


def _columns_under(box: Box, columns: Sequence[tuple[float, float]]) -> list[int]:
    overlaps = [box.overlap(*column) for column in columns]
    return [at for at, overlap in enumerate(overlaps) if overlap > 0] or [overlaps.index(max(overlaps))]
