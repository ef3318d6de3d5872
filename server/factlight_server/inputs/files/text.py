"""A file's bytes and text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, AnyStr, TextIO

from factlight_server.errors import InvalidInput
from factlight_server.extras import require_extra
from factlight_server.text.captions import has_cues, spoken_words

PAGE_FORMATS = {".html", ".htm", ".xhtml"}
TEXT_FORMATS = {".txt", ".md", ".text", ".srt", ".vtt"}
OFFICE_FORMATS = {".pdf", ".docx"}
SHEET_FORMATS = {".csv", ".tsv", ".xlsx"}
IMAGE_FORMATS = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".heic", ".heif"}
MAX_FILE_BYTES = 512 * 2**20
MAX_LINE_CHARS = 64 * 2**20
_MAX_TITLE_CHARS = 200
_OPENING_BYTES = 4096
# Excel saves CSV in this charset, and declares none.
_AS_WINDOWS_1252 = "as-windows-1252"


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def format_of(path: Path) -> str:
    """The suffix that names the format, such as `.csv` for `Rows.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with opened(path) as file:
        data: bytes = file.read(limit + 1)
    return _within(limit, path, data)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    with _opened_as_text(path) as file:
        text = _within(limit, path, file.read(limit + 1))
    if "\0" in text[:_OPENING_BYTES]:
        raise InvalidInput(f"{path}: not a text file; save it as UTF-8")
    return text


def read_lines(path: Path) -> Iterator[str]:
    with _opened_as_text(path) as file:
        while line := file.readline(MAX_LINE_CHARS + 1):
            yield _within(MAX_LINE_CHARS, f"{path}, one of its lines", line)


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


@contextmanager
def _opened_as_text(path: Path) -> Iterator[TextIO]:
    """In the charset that its byte order mark or a page's `meta` declares, else UTF-8."""
    require_extra("server", "Reading a file")
    from w3lib.encoding import html_body_declared_encoding, read_bom

    with opened(path) as file:
        opening = file.peek(_OPENING_BYTES)
        charset, mark = read_bom(opening)
        file.read(len(mark or b""))
        # w3lib panics at bytes that end in "<meta".
        declared = format_of(path) in PAGE_FORMATS and html_body_declared_encoding(opening + b" ")
        with io.TextIOWrapper(file, charset or declared or "utf-8", errors=_AS_WINDOWS_1252) as text:
            yield text


def _within(limit: int, place: object, content: AnyStr) -> AnyStr:
    if len(content) > limit:
        raise InvalidInput(f"{place}: larger than the limit of {limit // 2**20} MB")
    return content


def read_titled_text(path: Path) -> tuple[str, str]:
    """A text file's title and body. The first line is the title if it is short and ends no sentence."""
    text = "\n".join(line.rstrip(" \t") for line in read_text(path).replace("\xa0", " ").split("\n")).strip()
    # Late, so that `check --server` works on a claim without the `server` extra.
    from factlight_server.text.blocks import outline_of

    if not text:
        raise InvalidInput(f"{path}: is empty")
    if has_cues(text):
        return "", spoken_words(text)[0]
    first, _, rest = text.partition("\n")
    opening = next(iter(outline_of(text[:_OPENING_BYTES]).blocks), None)
    # Not if it is wrapped, or is an item, a row or a line of chat.
    is_own_line = (
        opening and opening.kind in ("heading", "paragraph") and not opening.above and opening.span[1] <= len(first)
    )
    if is_own_line and len(first) <= _MAX_TITLE_CHARS and not first.endswith((".", ":")):
        return first.lstrip("# "), rest.strip()
    return "", text
