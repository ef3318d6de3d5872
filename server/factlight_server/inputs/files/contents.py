"""The whole of a document's file as one text, in Markdown."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from factlight_server.errors import InvalidInput
from factlight_server.formats.office import sheets_in, word_text, workbook_text
from factlight_server.formats.pdf.text import read_pdf
from factlight_server.formats.tables import Grid, table_text
from factlight_server.inputs.files.child import MOST_SECONDS, in_child
from factlight_server.inputs.files.grids import csv_grid
from factlight_server.inputs.files.text import format_of, read_bytes
from factlight_server.text.safety import whole_characters

T = TypeVar("T")

_KINDS = {".pdf": "PDF", ".docx": "Word", ".xlsx": "Excel"}
# A scanned page takes a second or two.
_PDF_SECONDS = 300


def read_contents(path: Path) -> tuple[str, str]:
    """The title among the file's properties, if it has one, and its text."""
    if format_of(path) == ".pdf":
        title, text = _parsed(read_pdf, path, seconds=_PDF_SECONDS)
    elif format_of(path) in _KINDS:
        title, text = "", _parsed(word_text if format_of(path) == ".docx" else workbook_text, path)
    else:
        title, text = "", table_text(csv_grid(path))
    if not text.strip():
        raise InvalidInput(f"{path}: holds no text")
    return title, whole_characters(text.replace("\0", ""))


def read_sheets(path: Path) -> dict[str, Grid]:
    return _parsed(sheets_in, path)


def _parsed(parse: Callable[[bytes], T], path: Path, seconds: float = MOST_SECONDS) -> T:
    content = read_bytes(path)
    try:
        return in_child(partial(_or_damaged, parse), content, _KINDS[format_of(path)], seconds=seconds)
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error


def _or_damaged(parse: Callable[[bytes], T], content: bytes, kind: str) -> T:
    try:
        return parse(content)
    except (InvalidInput, MemoryError):
        raise
    except Exception as error:
        raise InvalidInput(f"is damaged, or not a {kind} file") from error
