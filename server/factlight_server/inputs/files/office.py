"""The title and text of PDF and Word files."""

import io
import zipfile
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.text import read_bytes
from factlight_server.sources.pages.pdf import read_pdf
from factlight_server.text.safety import whole_characters

OFFICE_FORMATS = {".pdf", ".docx"}
_MAX_UNPACKED_BYTES = 256 * 2**20


def read_office_file(path: Path) -> tuple[str, str]:
    file = io.BytesIO(read_bytes(path))
    is_pdf = ".pdf" in path.name.lower()[-7:]
    try:
        title, parts = _pdf(file) if is_pdf else _word(file)
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error
    # Both libraries answer a damaged file with errors of any kind.
    except Exception as error:
        raise InvalidInput(f"{path}: is damaged, or not a {'PDF' if is_pdf else 'Word'} file") from error
    if not (text := "\n".join(filter(None, parts))):
        raise InvalidInput(f"{path}: holds no text. If it is a scan, run text recognition on it first.")
    return whole_characters(title.replace("\0", "")), whole_characters(text.replace("\0", ""))


def _pdf(file: io.BytesIO) -> tuple[str, list[str]]:
    pdf = read_pdf(file)
    return pdf.title, pdf.pages


def _word(file: io.BytesIO) -> tuple[str, list[str]]:
    import docx
    from docx.table import Table

    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > _MAX_UNPACKED_BYTES:
        raise InvalidInput(f"unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 2**20} MB")
    document = docx.Document(file)
    lines: list[str] = []
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            lines += [", ".join(cell.text for cell in row.cells) for row in block.rows]
        else:
            lines.append(block.text)
    return document.core_properties.title or "", [line.strip() for line in lines]
