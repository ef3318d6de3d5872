"""Library documents from pages, text files, PDF and Word files, tables, fact checks, pictures and videos."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from factlight_server import notices
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.child import in_child
from factlight_server.inputs.files.contents import read_contents
from factlight_server.inputs.files.entries import ORIGIN, Account, LibraryEntry
from factlight_server.inputs.files.library_tables import holds_figures, table_entries
from factlight_server.inputs.files.review_feeds import review_entries
from factlight_server.inputs.files.rows import JSON_FORMATS, TABLE_FORMATS
from factlight_server.inputs.files.stills import MEDIA_FORMATS, stills_in
from factlight_server.inputs.files.text import (
    OFFICE_FORMATS,
    PAGE_FORMATS,
    SHEET_FORMATS,
    TEXT_FORMATS,
    format_of,
    read_text,
    read_titled_text,
)
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.extract import extract_page
from factlight_server.sources.search import kiwix
from factlight_server.text.dates import date_if_clear
from factlight_server.text.safety import whole_characters

_FORMATS = PAGE_FORMATS | TEXT_FORMATS | OFFICE_FORMATS | TABLE_FORMATS | MEDIA_FORMATS | {kiwix.SUFFIX}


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


def library_entries(path: Path, account: Account, *, with_files: bool = True) -> Iterator[LibraryEntry]:
    """`with_files` lets a table name pictures and videos on this machine, which an upload or a feed may not."""
    kind, name = format_of(path), whole_characters(path.name)
    if kind in PAGE_FORMATS:
        yield from _from_page(path, name, account)
    elif kind in TEXT_FORMATS | OFFICE_FORMATS or (kind in SHEET_FORMATS and holds_figures(path)):
        title, text = read_titled_text(path) if kind in TEXT_FORMATS else read_contents(path)
        yield LibraryEntry(Candidate("", title or name, None, text or title, ORIGIN))
    elif kind in MEDIA_FORMATS:
        yield LibraryEntry(Candidate("", name, None, "", ORIGIN), stills_in(path))
    elif kind in TABLE_FORMATS:
        if kind in JSON_FORMATS:
            yield from review_entries(path, account)
        if not account.fact_checks:
            yield from table_entries(path, account, with_files=with_files)
    else:
        raise InvalidInput(f"{path}: not a folder, nor a file of a known kind ({', '.join(sorted(_FORMATS))})")


def _from_page(path: Path, name: str, account: Account) -> list[LibraryEntry]:
    html = read_text(path)
    try:
        page = in_child(partial(extract_page, most_elements=None, most_reviews=None, as_evidence=True), html)
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error
    if page.has_unread_review:
        raise InvalidInput(
            f"{path}: its ClaimReview markup is damaged or names no claim, so the page could pass for support of"
            " what it debunks. Add its `claim` and `rating` in a table instead."
        )
    about = page.url, page.title or name, date_if_clear(page.date)
    documents = [Candidate(*about, page.text, ORIGIN)] if page.text.strip() else []
    documents += [account.fact_check(review, *about) for review in page.reviews]
    if not documents:
        reason = notices.WALLS[page.wall or "empty"]().message
        raise InvalidInput(f"{path}: found no article text in the page. {reason}")
    return [LibraryEntry(document) for document in documents]
