"""The cells of a CSV or TSV file whose columns are not known beforehand."""

import csv
from collections import Counter
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.text import MAX_LINE_CHARS, read_lines

SEPARATORS = "\t;|,"
_SAMPLE_LINES = 60


def csv_grid(path: Path) -> list[list[str]]:
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = [line for line in read_lines(path) if not line.lower().startswith(("sep=", "```"))]

    def regular_lines(separator: str) -> int:
        """A comma comes last, since it also stands in numbers."""
        widths = Counter(len(cells) for cells in csv.reader(lines[:_SAMPLE_LINES], delimiter=separator))
        return max((count for width, count in widths.items() if width > 1), default=0)

    reader = csv.reader(lines, delimiter=max(SEPARATORS, key=regular_lines), skipinitialspace=True)
    try:
        grid = [[cell.strip() for cell in cells] for cells in reader]
    except csv.Error as error:
        raise InvalidInput(f"{path}, line {reader.line_num}: a quotation mark is never closed") from error
    if any("\0" in cell for cells in grid[:_SAMPLE_LINES] for cell in cells):
        raise InvalidInput(f"{path}: not a text file; save it as UTF-8")
    width = len(next((cells for cells in grid if sum(map(bool, cells)) > 1), []))
    for number, cells in enumerate(grid, 1):
        if width > 2 and any(cells[width:]):
            raise InvalidInput(f"{path}, row {number}: more cells than columns; quote what holds the separator")
    return [[] if all(set(cell) <= set("-:= ") for cell in cells) else cells for cells in grid]
