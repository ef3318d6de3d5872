"""Library documents from pages, text files and tables."""

from pathlib import Path

from factlight import Document
from factlight_server.dates import read_date
from factlight_server.errors import InvalidInput
from factlight_server.files.rows import TABLE_FORMATS, Row, read_rows
from factlight_server.files.text import PAGE_FORMATS, TEXT_FORMATS, format_of, read_text, read_titled_text
from factlight_server.pages.extract import extract_page

_FORMATS = PAGE_FORMATS | TEXT_FORMATS | TABLE_FORMATS


def library_files(path: Path) -> list[Path]:
    """The path itself, or a folder's readable files without hidden ones and a saved page's `_files` folder."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and format_of(file) in _FORMATS
        and not any(part.startswith(".") or part.endswith("_files") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise InvalidInput(f"{path}: holds no file of a known kind ({', '.join(sorted(_FORMATS))})")
    return files


def documents_from(path: Path) -> list[Document]:
    if format_of(path) in PAGE_FORMATS:
        page = extract_page(read_text(path), with_date=True)
        if not page.text.strip():
            raise InvalidInput(f"{path}: found no article text in the page")
        return [Document(url=page.url, title=page.title or path.name, date=page.date, text=page.text)]
    if format_of(path) in TEXT_FORMATS:
        title, text = read_titled_text(path)
        return [Document(title=title or path.name, text=text or title)]
    if format_of(path) in TABLE_FORMATS:
        return [_document(row) for row in read_rows(path)]
    raise InvalidInput(f"{path}: not a folder, nor a file of a known kind ({', '.join(sorted(_FORMATS))})")


def _document(row: Row) -> Document:
    if not row.text("text"):
        raise row.error("there is no `text`")
    written = row.text("date")
    try:
        date = read_date(written).isoformat() if written else None
    except InvalidInput as error:
        raise row.error(str(error)) from error
    return Document(url=row.text("url"), title=row.text("title") or None, date=date, text=row.text("text"))
