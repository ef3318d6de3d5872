"""The title and text of PDF and Word files."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.child import in_child
from factlight_server.inputs.files.text import read_bytes
from factlight_server.sources.pages.pdf import read_pdf
from factlight_server.text.safety import whole_characters

OFFICE_FORMATS = {".pdf", ".docx"}
_MAX_UNPACKED_MB = 256
# Each byte of it takes over ten once it is parsed.
_MAX_MARKUP_MB = 32


def read_office_file(path: Path) -> tuple[str, str]:
    content = read_bytes(path)
    try:
        return in_child(_title_and_text, content, ".pdf" in path.name.lower()[-7:])
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error


def _title_and_text(content: bytes, is_pdf: bool) -> tuple[str, str]:
    try:
        title, parts = (_pdf if is_pdf else _word)(io.BytesIO(content))
    except (InvalidInput, MemoryError):
        raise
    # Both libraries answer a damaged file with errors of any kind.
    except Exception as error:
        raise InvalidInput(f"is damaged, or not a {'PDF' if is_pdf else 'Word'} file") from error
    if not (text := "\n".join(filter(None, parts))):
        raise InvalidInput("holds no text. If it is a scan, run text recognition on it first.")
    return whole_characters(title.replace("\0", "")), whole_characters(text.replace("\0", ""))


def _pdf(file: io.BytesIO) -> tuple[str, list[str]]:
    pdf = read_pdf(file)
    return pdf.title, pdf.pages


def _word(file: io.BytesIO) -> tuple[str, list[str]]:
    import docx
    from docx.table import Table

    parts = zipfile.ZipFile(file).infolist()
    markup = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
    for what, own, limit in (("it", parts, _MAX_UNPACKED_MB), ("its text", markup, _MAX_MARKUP_MB)):
        if sum(part.file_size for part in own) > limit * 2**20:
            raise InvalidInput(f"{what} unpacks to more than the limit of {limit} MB")
    document = docx.Document(file)
    lines: list[str] = []
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            lines += _rows(block)
        else:
            lines.append(block.text)
    return document.core_properties.title or "", [line.strip() for line in lines]


def _rows(table: Any) -> Iterator[str]:
    """A cell that spans rows stands in each. The library's own `cells` looks upward for it anew in every row."""
    above: dict[int, str] = {}
    for row in table._tbl.tr_lst:
        cells, column = [], row.grid_before
        for cell in row.tc_lst:
            if cell.vMerge != "continue":
                above[column] = "\n".join(paragraph.text for paragraph in cell.p_lst)
            cells.append(above.get(column, ""))
            column += cell.grid_span
        yield ", ".join(cells)
