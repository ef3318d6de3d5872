"""A file's bytes and text."""

import gzip
import zlib
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.extras import require_extra

PAGE_FORMATS = {".html", ".htm", ".xhtml"}
TEXT_FORMATS = {".txt", ".md", ".text"}
IMAGE_FORMATS = {".jpg", ".jpeg", ".png", ".webp", ".gif"}
MAX_FILE_BYTES = 512 * 2**20
_MAX_TITLE_CHARS = 200


def format_of(path: Path) -> str:
    """The suffix that names the format, such as `.csv` for `Rows.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > limit:
        raise InvalidInput(f"{path}: larger than the limit of {limit // 2**20} MB")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    require_extra("server", "Reading a file")
    import charset_normalizer

    text = charset_normalizer.from_bytes(
        read_bytes(path, limit), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if text is None:
        raise InvalidInput(f"{path}: not a text file; save it as UTF-8")
    return str(text)


def read_titled_text(path: Path) -> tuple[str, str]:
    """A text file's title and body. The first line is the title if it is short and ends no sentence."""
    text = "\n".join(line.rstrip() for line in read_text(path).replace("\xa0", " ").splitlines()).strip()
    if not text:
        raise InvalidInput(f"{path}: is empty")
    first, _, rest = text.partition("\n")
    if len(first) <= _MAX_TITLE_CHARS and not first.endswith(".") and not rest[:1].islower():
        return first.lstrip("# "), rest.strip()
    return "", text
