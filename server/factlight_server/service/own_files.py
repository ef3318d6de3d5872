"""A writer's own files, read as documents to send with a check. Nothing of them is kept."""

from collections.abc import Iterator
from pathlib import Path

from factlight import Document
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.contents import read_contents
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.inputs.files.text import OFFICE_FORMATS, PAGE_FORMATS, SHEET_FORMATS, TEXT_FORMATS, format_of
from factlight_server.text.blocks import PAGE_END, outline_of
from factlight_server.text.safety import whole_characters

MAX_DOCUMENTS = 100
# A request's document may have 500,000, and each part repeats what governs it.
PART_CHARS = 490_000
_FORMATS = PAGE_FORMATS | TEXT_FORMATS | OFFICE_FORMATS | SHEET_FORMATS
_MAX_TITLE_CHARS = 1000
_MAX_REPEATED_CHARS = 7000


def documents_in(path: Path) -> list[Document]:
    """All of a file's words, its heading included. A very long file comes in parts."""
    kind, name = format_of(path), whole_characters(path.name)
    if kind not in _FORMATS:
        raise InvalidInput(f"{path}: not a text, page, PDF, Word file or table ({', '.join(sorted(_FORMATS))})")
    if kind in OFFICE_FORMATS | SHEET_FORMATS:
        return [Document(text=part, title=name) for part in _in_parts(path, read_contents(path)[1])]
    # As plain text, a fact check's markup would state the claim that it rates.
    found = next((entry.document for entry in library_entries(path, Account()) if not entry.document.review), None)
    if found is None:
        raise InvalidInput(f"{path}: found no article text in the page")
    heading = "" if found.title == name else found.title or ""
    text = found.text if found.text.partition("\n")[0].lstrip("# ") == heading else f"{heading}\n\n{found.text}".strip()
    title, date = (heading or name)[:_MAX_TITLE_CHARS], found.date.isoformat() if found.date else None
    return [Document(text=part, url=found.url, title=title, date=date) for part in _in_parts(path, text)]


def _in_parts(path: Path, text: str) -> list[str]:
    if len(text) > (MAX_DOCUMENTS // 2) * PART_CHARS:
        raise InvalidInput(f"{path}: holds more text than a check can read")
    return list(_parts(text)) if len(text) > PART_CHARS else [text]


def _parts(text: str) -> Iterator[str]:
    """Each opens with the page ends, the headings and the table's header that came before it."""
    start, opening, header = 0, "", ""
    for block in outline_of(text).blocks:
        first, end = block.span
        if block.kind == "header":
            header = "\n".join(text[first : first + _MAX_REPEATED_CHARS].split("\n")[:2]) + "\n"
        while end - start > PART_CHARS:
            stop = first if first > start else text.rfind(". ", start, start + PART_CHARS) + 1 or start + PART_CHARS
            yield opening + text[start:stop]
            headings = "".join(f"{'#' * min(6, at)} {text[slice(*one)]}\n\n" for at, one in enumerate(block.above, 1))
            repeated = (headings + header * (block.kind == "row"))[-_MAX_REPEATED_CHARS:]
            start, opening = stop, f"{PAGE_END * text.count(PAGE_END, 0, stop)}\n{repeated}".lstrip("\n")
    yield opening + text[start:]
