"""The one reader for tables: CSV, TSV, JSON lines and JSON arrays, gzipped or not."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, get_args

from factlight import Label
from factlight_server.dates import read_date
from factlight_server.errors import InvalidInput
from factlight_server.files.text import MAX_FILE_BYTES, format_of, read_text

JSON_FORMATS = {".jsonl", ".ndjson", ".json", ".jsonld"}
TABLE_FORMATS = JSON_FORMATS | {".csv", ".tsv"}
CONTENT_COLUMNS = ("title", "text", "url", "html")
LABELS = get_args(Label)

_ALIASES = {"headline": "title", "claim": "title", "body": "text", "body_text": "text", "link": "url"}
_USUAL_COLUMNS = ("id", "label", "date", "kind", "evidence", "stance", "image", "rating", "video")
_MAX_LINES_ABOVE_HEADER = 20


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]

    def text(self, column: str) -> str:
        value = self.fields.get(column, "")
        if isinstance(value, dict | list):
            raise self.error(f"`{column}` must be text")
        return str(value)

    def date(self, column: str) -> date | None:
        written = self.text(column)
        try:
            return read_date(written) if written else None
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
) -> list[Row]:
    """Rows with lower-case column names and trimmed values. Empty cells and empty rows are left out.

    A CSV file's header is the line with one of the `needed` columns and the most `known` ones.
    """
    if format_of(path) not in TABLE_FORMATS:
        raise InvalidInput(f"{path}: expected one of {', '.join(sorted(TABLE_FORMATS))}")
    text = read_text(path)
    records = json_records(path, text) if format_of(path) in JSON_FORMATS else _csv_records(path, text, needed, known)
    rows = [Row(f"{path}, {place}", fields) for place, record in records if (fields := _tidy(record))]
    if not rows and not may_be_empty:
        raise InvalidInput(f"{path}: holds no rows")
    return rows


def _column(name: str) -> str:
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    return _ALIASES.get(name, name)


def _tidy(record: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # A column under its own name wins over an alias of it.
    for name in sorted(record, key=lambda name: name.strip().lower() not in _ALIASES):
        value = record[name].replace("\xa0", " ").strip() if isinstance(record[name], str) else record[name]
        if value not in ("", None):
            fields[_column(name)] = value
    return fields


def json_records(path: Path, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    decoder, gap = json.JSONDecoder(), re.compile(r"\s*")
    position, line = 0, 1
    while (match := gap.match(text, position)) and (start := match.end()) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InvalidInput(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from error
        except (RecursionError, ValueError) as error:
            raise InvalidInput(f"{path}, line {line}: JSON nested too deeply, or a number too long") from error
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"item {number}" if isinstance(value, list) else f"line {line}"
            if not isinstance(record, dict):
                raise InvalidInput(f"{path}, {place}: a row must be a JSON object")
            yield place, record
        line += text.count("\n", start, position)


def _find_header(path: Path, lines: list[str], needed: Sequence[str], known: Sequence[str]) -> tuple[int, str]:
    """The header's line number, and its separator."""
    candidates = [
        (len(columns & {*needed, *known}), -number, separator == ",", separator)
        for number, line in enumerate(lines[:_MAX_LINES_ABOVE_HEADER])
        for separator in ",;\t|"
        if (columns := {_column(cell) for cell in next(csv.reader([line], delimiter=separator), [])}) & set(needed)
    ]
    if not candidates:
        raise InvalidInput(f"{path}: found no header row with any of the columns {', '.join(needed)}")
    _, negated_number, _, separator = max(candidates)
    return -negated_number, separator


def _csv_records(
    path: Path, text: str, needed: Sequence[str], known: Sequence[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(text, newline=None).readlines()
    skipped, separator = _find_header(path, lines, needed, known)
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    header = next(reader)
    names = [name.strip().lower() for name in header if name.strip()]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise InvalidInput(f"{path}, line {skipped + 1}: the column `{min(repeated)}` appears twice")
    for cells in reader:
        place = f"line {skipped + reader.line_num}"
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InvalidInput(f"{path}, {place}: more cells than columns; quote text that holds {separator!r}")
        if cells != header:
            yield place, dict(zip(header, cells, strict=False))
