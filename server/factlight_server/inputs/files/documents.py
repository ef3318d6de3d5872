"""Library documents from pages, text files, tables, fact checks and images."""

from dataclasses import dataclass
from pathlib import Path

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import JSON_FORMATS, TABLE_FORMATS, Row, json_records, read_rows
from factlight_server.inputs.files.text import (
    IMAGE_FORMATS,
    PAGE_FORMATS,
    TEXT_FORMATS,
    format_of,
    read_bytes,
    read_text,
    read_titled_text,
)
from factlight_server.inputs.pictures import fingerprint, load_picture
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.claim_review import Review, claim_reviews, review_in
from factlight_server.sources.pages.extract import extract_page
from factlight_server.text.dates import date_if_clear
from factlight_server.text.safety import whole_characters

_FORMATS = PAGE_FORMATS | TEXT_FORMATS | TABLE_FORMATS | IMAGE_FORMATS
_ORIGIN = "library"


@dataclass(frozen=True)
class LibraryEntry:
    """A document, and the perceptual hash of its picture if it has one."""

    document: Candidate
    picture: str | None = None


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


def library_entries(path: Path) -> list[LibraryEntry]:
    kind = format_of(path)
    if kind in PAGE_FORMATS:
        return _from_page(path)
    if kind in TEXT_FORMATS:
        title, text = read_titled_text(path)
        return [LibraryEntry(Candidate("", title or _name(path), None, text or title, _ORIGIN))]
    if kind in IMAGE_FORMATS:
        return [LibraryEntry(Candidate("", _name(path), None, "", _ORIGIN), _picture(path))]
    if kind in TABLE_FORMATS:
        return (kind in JSON_FORMATS and _fact_checks(path)) or [_from_row(row, path.parent) for row in read_rows(path)]
    raise InvalidInput(f"{path}: not a folder, nor a file of a known kind ({', '.join(sorted(_FORMATS))})")


def _from_page(path: Path) -> list[LibraryEntry]:
    page = extract_page(read_text(path), most_elements=None)
    about = page.url, page.title or _name(path), date_if_clear(page.date)
    documents = [Candidate(*about, page.text, _ORIGIN)] if page.text.strip() else []
    documents += [Candidate.of_review(review, *about, _ORIGIN) for review in page.reviews]
    if not documents:
        raise InvalidInput(f"{path}: found no article text in the page")
    return [LibraryEntry(document) for document in documents]


def _fact_checks(path: Path) -> list[LibraryEntry]:
    """The ClaimReview objects of a JSON file. Feeds have some without a rating in words, which are left out."""
    if "ClaimReview" not in (text := read_text(path)):
        return []
    records = [record[1] for record in json_records(path, text) if not isinstance(record, InvalidInput)]
    markups = [markup for record in records for markup in claim_reviews(record)]
    documents = [
        Candidate.of_review(
            review, str(markup.get("url") or ""), None, date_if_clear(str(markup.get("datePublished"))), _ORIGIN
        )
        for markup in markups
        if (review := review_in(markup))
    ]
    if markups and not documents:
        raise InvalidInput(f"{path}: no ClaimReview in it has both `claimReviewed` and `reviewRating.alternateName`")
    return [LibraryEntry(document) for document in documents]


def _from_row(row: Row, folder: Path) -> LibraryEntry:
    url, title, text, day = row.text("url"), row.text("title"), row.text("text"), row.date("date")
    if title and row.text("rating") and not text:
        return LibraryEntry(Candidate.of_review(Review(title, row.text("rating")), url, None, day, _ORIGIN))
    # Crawls keep a web address in this column; only a file beside the table is a picture to match.
    image = "" if "://" in row.text("image") else row.text("image")
    if not (text or image):
        raise row.error("there is no `text`")
    try:
        picture = _picture(folder / image) if image else None
    except InvalidInput as error:
        raise row.error(str(error)) from error
    return LibraryEntry(Candidate(url, title or None, day, text, _ORIGIN), picture)


def _name(path: Path) -> str:
    return whole_characters(path.name)


def _picture(path: Path) -> str | None:
    data = read_bytes(path)
    try:
        return fingerprint(load_picture(data))
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from error
