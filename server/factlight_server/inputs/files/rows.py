"""The one reader for tables: CSV, TSV, xlsx, JSON lines and JSON arrays, gzipped or not."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import Any, get_args

from factlight import Label
from factlight_server.errors import InvalidInput
from factlight_server.extras import require_extra
from factlight_server.inputs.files.text import (
    MAX_FILE_BYTES,
    MAX_LINE_CHARS,
    SHEET_FORMATS,
    format_of,
    read_lines,
    read_text,
)
from factlight_server.text.dates import order_in_column, read_date
from factlight_server.text.safety import whole_characters

JSON_FORMATS = {".jsonl", ".ndjson", ".json", ".jsonld"}
TABLE_FORMATS = JSON_FORMATS | SHEET_FORMATS
CONTENT_COLUMNS = ("title", "text", "url", "html")
LABELS = get_args(Label)

_ALIASES = {"headline": "title", "claim": "title", "body": "text", "body_text": "text", "link": "url"}
_USUAL_COLUMNS = ("id", "label", "date", "kind", "evidence", "stance", "image", "rating", "video")
_MAX_LINES_ABOVE_HEADER = 20
_MAX_NAMED = 12
_OF_DATES = re.compile("date|published|made_on")
_ESCAPED_HALF = re.compile(r"\\u[dD][89a-fA-F]")

# A row's place and its fields, or what is wrong with it.
_Record = tuple[str, dict[str, Any]] | InvalidInput


class NoHeader(InvalidInput):
    pass


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]
    # Whether the dates of its table put the day first, if one of them shows that.
    day_first: bool | None = None

    def text(self, column: str) -> str:
        value = self.fields.get(column, "")
        if isinstance(value, dict | list):
            raise self.error(f"`{column}` must be text")
        return str(value)

    def date(self, column: str) -> date | None:
        written = self.text(column)
        try:
            return read_date(written, day_first=self.day_first) if written else None
        except InvalidInput as error:
            raise self.error(str(error)) from error

    def label(self, column: str = "label") -> str:
        label = self.text(column).lower()
        if label not in LABELS:
            found = f"the {column} is {label!r}" if label else f"there is no `{column}`"
            raise self.error(f"{found}; use one of {', '.join(LABELS)}")
        return label

    def error(self, problem: str) -> InvalidInput:
        return InvalidInput(f"{self.place}: {problem}")


def read_rows(
    path: Path,
    needed: Sequence[str] = CONTENT_COLUMNS,
    known: Sequence[str] = _USUAL_COLUMNS,
    *,
    may_be_empty: bool = False,
    aliases: Mapping[str, str] = _ALIASES,
) -> list[Row]:
    """All the rows, or the error of the first bad one."""
    rows = []
    for row in stream_rows(path, needed, known, MAX_FILE_BYTES, aliases):
        if isinstance(row, InvalidInput):
            raise row
        rows.append(row)
    if not rows and not may_be_empty:
        raise InvalidInput(f"{path}: holds no rows")
    day_first = order_of_dates(rows)
    return [replace(row, day_first=day_first) for row in rows]


def order_of_dates(rows: Iterable[Row | InvalidInput]) -> bool | None:
    cells = (row.fields.items() for row in rows if isinstance(row, Row))
    return order_in_column(str(value) for own in cells for name, value in own if _OF_DATES.search(name))


def stream_rows(
    path: Path,
    needed: Sequence[str] = CONTENT_COLUMNS,
    known: Sequence[str] = _USUAL_COLUMNS,
    limit: float = math.inf,
    aliases: Mapping[str, str] = _ALIASES,
) -> Iterator[Row | InvalidInput]:
    """Rows with lower-case column names and trimmed values, and an error in the place of each bad one.

    Empty cells and empty rows are left out. A CSV file's header is the line with one of the `needed` columns and the
    most `known` ones.
    """
    if format_of(path) not in TABLE_FORMATS:
        raise InvalidInput(f"{path}: expected one of {', '.join(sorted(TABLE_FORMATS))}")
    lines = _sheet_lines(path, needed) if format_of(path) == ".xlsx" else _up_to(limit, path)
    is_json = format_of(path) in JSON_FORMATS
    for record in _json_records(path, lines) if is_json else _csv_records(path, lines, needed, known):
        if isinstance(record, InvalidInput):
            yield record
        elif fields := _tidy(record[1], aliases):
            yield Row(f"{path}, {record[0]}", fields)


def _sheet_lines(path: Path, needed: Sequence[str]) -> Iterator[str]:
    """As CSV, each sheet that has one of the columns."""
    require_extra("server", "Reading a file")
    from factlight_server.inputs.files.contents import read_sheets

    header = None
    for name, grid in read_sheets(path).items():
        tops = [at for at, row in enumerate(grid[:_MAX_LINES_ABOVE_HEADER]) if {*map(_column, row)} & {*needed}]
        if tops and header not in (None, grid[tops[0]]):
            raise InvalidInput(f"{path}: its sheet {name!r} has other columns than the one before; save it apart")
        if tops:
            csv.writer(written := io.StringIO()).writerows(grid[tops[0] + 1 :] if header else grid)
            header = grid[tops[0]]
            yield from io.StringIO(written.getvalue())


def _up_to(limit: float, path: Path) -> Iterator[str]:
    for line in read_lines(path):
        if (limit := limit - len(line)) < 0:
            raise InvalidInput(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
        yield line


def _column(name: str, aliases: Mapping[str, str] = _ALIASES) -> str:
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    return aliases.get(name, name)


def _tidy(record: dict[str, Any], aliases: Mapping[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # A column under its own name wins over an alias of it.
    for name in sorted(record, key=lambda name: name.strip().lower() not in aliases):
        value = record[name].replace("\xa0", " ").strip() if isinstance(record[name], str) else record[name]
        if value not in ("", None):
            fields[_column(name, aliases)] = value
    return fields


def _json_records(path: Path, lines: Iterator[str]) -> Iterator[_Record]:
    """A file with one object a line is read by the line. An array, or objects over several lines, are read whole."""
    opening = list(islice(lines, _MAX_LINES_ABOVE_HEADER))
    has_whole_lines = any(line.startswith("{") and line.rstrip().endswith("}") for line in opening)
    if not has_whole_lines or next(filter(str.strip, opening)).lstrip().startswith("["):
        yield from json_records(path, read_text(path))
        return
    for number, line in enumerate(chain(opening, lines), 1):
        try:
            yield from json_records(path, line.rstrip(), number)
        except InvalidInput as error:
            yield error


def json_records(path: Path, text: str, first_line: int = 1) -> Iterator[_Record]:
    decoder, gap = json.JSONDecoder(), re.compile(r"\s*")
    position, line = 0, first_line
    while (match := gap.match(text, position)) and (start := match.end()) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
            if _ESCAPED_HALF.search(text, start, position):
                value = json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
        except json.JSONDecodeError as error:
            raise InvalidInput(f"{path}, line {first_line + error.lineno - 1}: not valid JSON: {error.msg}") from error
        except (RecursionError, ValueError) as error:
            raise InvalidInput(f"{path}, line {line}: JSON nested too deeply, or a number too long") from error
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"item {number}" if isinstance(value, list) else f"line {line}"
            is_row = isinstance(record, dict)
            yield (place, record) if is_row else InvalidInput(f"{path}, {place}: a row must be a JSON object")
        line += text.count("\n", start, position)


def _find_header(path: Path, lines: list[str], needed: Sequence[str], known: Sequence[str]) -> tuple[int, str]:
    """The header's line number, and its separator."""
    candidates = [
        (len(columns & {*needed, *known}), -number, separator == ",", separator)
        for number, line in enumerate(lines)
        for separator in ",;\t|"
        if (columns := {_column(cell) for cell in next(csv.reader([line], delimiter=separator), [])}) & set(needed)
    ]
    if not candidates:
        raise NoHeader(f"{path}: found no header row with any of the columns {', '.join(needed[:_MAX_NAMED])}")
    _, negated_number, _, separator = max(candidates)
    return -negated_number, separator


def _csv_records(path: Path, lines: Iterator[str], needed: Sequence[str], known: Sequence[str]) -> Iterator[_Record]:
    csv.field_size_limit(MAX_LINE_CHARS)
    opening = list(islice(lines, _MAX_LINES_ABOVE_HEADER))
    skipped, separator = _find_header(path, opening, needed, known)
    reader = csv.reader(chain(opening[skipped:], lines), delimiter=separator, skipinitialspace=True)
    try:
        header = next(reader)
        names = Counter(name.strip().lower() for name in header if name.strip())
        if repeated := [name for name, count in names.items() if count > 1]:
            raise InvalidInput(f"{path}, line {skipped + 1}: the column `{min(repeated)}` appears twice")
        for cells in reader:
            place = f"line {skipped + reader.line_num}"
            if any(cell.strip() for cell in cells[len(header) :]):
                yield InvalidInput(f"{path}, {place}: more cells than columns; quote text that holds {separator!r}")
            elif cells != header and cells != ["```"]:
                yield place, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InvalidInput(f"{path}, line {skipped + reader.line_num}: a quotation mark is never closed") from error
