"""A writer's own files, read as documents to send with a check. Nothing of them is kept."""

from pathlib import Path

from factlight import Document
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.inputs.files.office import OFFICE_FORMATS
from factlight_server.inputs.files.text import PAGE_FORMATS, TEXT_FORMATS, format_of
from factlight_server.sources.candidate import READ_CHARS
from factlight_server.text.safety import whole_characters

MAX_DOCUMENTS = 100
_FORMATS = PAGE_FORMATS | TEXT_FORMATS | OFFICE_FORMATS
_MAX_TITLE_CHARS = 1000


def documents_in(path: Path) -> list[Document]:
    """All of a file's words, its heading included. A long file comes in parts, since a check reads only so much."""
    kind = format_of(path)
    if kind not in _FORMATS:
        raise InvalidInput(f"{path}: not a text, HTML, PDF or Word file ({', '.join(sorted(_FORMATS))})")
    # As plain text, a fact check's markup would state the claim that it rates.
    found = next((entry.document for entry in library_entries(path, Account()) if not entry.document.review), None)
    if found is None:
        raise InvalidInput(f"{path}: found no article text in the page")
    name = whole_characters(path.name)
    # The title of a PDF or Word file is a property that nobody sees, often left over from a template.
    heading = "" if kind in OFFICE_FORMATS or found.title == name else found.title or ""
    text = found.text if found.text.partition("\n")[0] == heading else f"{heading}\n{found.text}".strip()
    if len(text) > MAX_DOCUMENTS * READ_CHARS or len(parts := _in_parts(text)) > MAX_DOCUMENTS:
        raise InvalidInput(f"{path}: holds more text than a check can read")
    title, date = (heading or name)[:_MAX_TITLE_CHARS], found.date.isoformat() if found.date else None
    return [Document(text=part, url=found.url, title=title, date=date) for part in parts]


def _in_parts(text: str) -> list[str]:
    """Cut after a paragraph or a sentence. Joined, the parts are the text."""
    parts = []
    while len(text) > READ_CHARS:
        ends = (text.rfind(mark, READ_CHARS // 2, READ_CHARS) + 1 for mark in ("\n", ". ", " "))
        end = next(filter(None, ends), READ_CHARS)
        parts.append(text[:end])
        text = text[end:]
    return [*parts, text]
