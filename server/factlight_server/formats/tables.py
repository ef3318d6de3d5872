"""A grid of cells as a Markdown table with one header row, however its title, headings and numbers were laid out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from factlight_server.errors import InvalidInput
from factlight_server.text.cells import is_figure
from factlight_server.text.dates import order_in_column, read_date
from factlight_server.text.letters import plain_letters

Grid = list[list[str]]

_MOST_HEADER_ROWS = 3
_DECIMAL_COMMA = re.compile(r"\d,(?:\d{1,2}|\d{4,20})(?![\d,])|\d\.\d{3},\d")
_EXPONENT = re.compile(r"-?\d(?:\.\d{1,17})?[eE][-+]\d\d?")
_GROUPED = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}")


def table_text(grid: Sequence[Sequence[str]]) -> str:
    """A cell that spans others stands in each. An empty row may part one table from the next."""
    tidy = [[_trimmed(cell) for cell in row] for row in grid]
    return "\n\n".join(part for rows in _tables(tidy) for part in _parts(rows) if part)


def _trimmed(cell: str) -> str:
    cell = re.sub(r"[^\S\f]+", " ", plain_letters(cell)).strip(" ")
    if _EXPONENT.fullmatch(cell):
        return f"{Decimal(cell):f}"
    # Accounts put the sign last.
    return f"-{cell[:-1]}" if cell.endswith("-") and is_figure(cell[:-1]) and cell[-2].isdigit() else cell


def _tables(grid: Grid) -> Iterator[Grid]:
    rows: Grid = []
    for before, row in zip([[], *grid], grid, strict=False):
        is_another = not any(before) and not any(map(is_figure, row)) and rows and any(map(is_figure, rows[-1]))
        if any(row) and is_another:
            yield rows
            rows = []
        rows += [row] if any(row) else []
    yield rows


def _parts(rows: Grid) -> Iterator[str]:
    """The lines above the table, the table, and the lines under it."""
    full = [at for at, row in enumerate(rows) if _alone(row) is None]
    first, end = (full[0], full[-1] + 1) if full else (len(rows), len(rows))
    yield from (_alone(row) or "" for row in rows[:first])
    body = rows[first:end]
    used = sorted({at for row in body for at, cell in enumerate(row) if cell})
    body = [[row[at] if at < len(row) else "" for at in used] for row in body]
    if _are_pairs(body):
        yield from labelled_lines(body)
    elif body:
        header, body = _with_sections(*_split_header(body))
        columns = [_written_out(name, list(cells)) for name, *cells in zip(header, *_with_points(body), strict=True)]
        lines = [header, ["---"] * len(header), *zip(*columns, strict=True)]
        yield "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
    yield from (_alone(row) or "" for row in rows[end:])


def labelled_lines(rows: Grid) -> Iterator[str]:
    """Of labels beside values, as in an infobox. "Total" means nothing without the "Area" above it."""
    heading = parent = ""
    for row in rows:
        label, value = row[0].removesuffix(":"), "; ".join(dict.fromkeys(filter(None, row[1:])))
        if (alone := _alone(row)) is not None:
            heading = parent = alone
            yield alone if len(alone.split()) > 8 else ""
        elif label.startswith(("•", "- ", "·")):
            heading = ""
            yield f"{', '.join(filter(None, [parent, label.lstrip('•-· ')]))}: {value}"
        else:
            parent = label
            yield f"{', '.join(filter(None, [heading * (len(heading.split()) <= 8), label]))}: {value}"


def _alone(row: Sequence[str]) -> str | None:
    """The words of a row that has only one cell, such as a title."""
    filled = set(filter(None, row))
    is_one = len(filled) == 1 and (row[0] or len(row) > 2) and not (is_figure(min(filled)) and all(row[:2]))
    return min(filled) if is_one else None


def _are_pairs(rows: Grid) -> bool:
    if not rows or len(rows[0]) != 2:
        return len(rows) == 1
    figures = sum(is_figure(value) for _, value in rows[1:])
    return len(rows) == 1 or is_figure(rows[0][1]) or rows[0][0].endswith(":") or 0 < 2 * figures < len(rows)


def _split_header(rows: Grid) -> tuple[list[str], Grid]:
    depth = next((at for at, row in enumerate(rows) if any(map(is_figure, row[1:]))), 1)
    has_groups = len(set(filter(None, rows[0][1:]))) < len(rows[0]) - 1 or not all(row[0] for row in rows[:depth])
    depth = depth if depth <= 1 or (depth <= _MOST_HEADER_ROWS and has_groups) else 1
    for row in rows[: max(0, depth - 1)]:
        for at in range(2, len(row)):
            row[at] = row[at] or row[at - 1]
    header = [
        " ".join(dict.fromkeys(row[at] for row in rows[:depth] if row[at].strip("-"))) for at in range(len(rows[0]))
    ]
    # A table that runs over several pages repeats its header.
    return header, [row for row in rows[depth:] if row not in rows[:depth]]


def _with_sections(header: list[str], rows: Grid) -> tuple[list[str], Grid]:
    """A row of one cell names the rows under it."""
    if len(header) < 3 or all(_alone(row) is None for row in rows):
        return header, rows
    section, named = "", []
    for row in rows:
        section = _alone(row) or section
        named += [[section, *row]] if _alone(row) is None else []
    return ["", *header], named


def _with_points(rows: Grid) -> Grid:
    """One figure such as 54,4 shows that the whole table writes 1.234 for a thousand."""
    has_commas = any(is_figure(cell) and _DECIMAL_COMMA.search(cell) for row in rows for cell in row)
    swapped = str.maketrans(".,", ",.") if has_commas else {}
    return [
        [
            _GROUPED.sub(",", cell.translate(swapped)) if is_figure(cell) and not _DATE.match(cell) else cell
            for cell in row
        ]
        for row in rows
    ]


def _written_out(name: str, cells: list[str]) -> list[str]:
    """Dates get their month's name. Those whose order cannot be told stay as they are."""
    if any(map(_DATE.fullmatch, cells)) or re.search(r"(?i)\bdate\b", name):
        with suppress(InvalidInput):
            day_first = order_in_column(cells)
            days = [
                read_date(cell, day_first=day_first) if _DATE.match(cell) or len(cell) == 5 else None for cell in cells
            ]
            return [f"{day.day} {day:%B} {day.year}" if day else cell for day, cell in zip(days, cells, strict=True)]
    return cells
