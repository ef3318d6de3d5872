"""The title and text of a PDF."""

import io
import logging
import re
from typing import NamedTuple

from factlight_server.errors import InvalidInput
from factlight_server.sources.pages.extract import Page
from factlight_server.text.letters import plain_letters
from factlight_server.text.safety import whole_characters

_MAX_PAGES = 2000
_MAX_TITLE_CHARS = 200
_NO_TITLE = re.compile(r"^(?:untitled|microsoft \w+ -|\S*$)|\.\w{3,4}$", re.IGNORECASE)


class Pdf(NamedTuple):
    title: str
    first_line: str
    pages: list[str]


def read_pdf(file: io.BytesIO) -> Pdf:
    """pypdf answers a damaged file with errors of any kind."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(""):
        raise InvalidInput("has a password; save a copy without one")
    if len(reader.pages) > _MAX_PAGES:
        raise InvalidInput(f"has more than the limit of {_MAX_PAGES} pages")
    pages = [_clean(page.extract_text()).strip() for page in reader.pages]
    first, _, rest = next(filter(None, pages), "").partition("\n")
    is_heading = len(first) <= _MAX_TITLE_CHARS and not first.rstrip().endswith((".", ",")) and rest[:1].isupper()
    # A PDF's lines end where the paper does, not where a sentence does.
    return Pdf(
        _clean(str((reader.metadata and reader.metadata.title) or "")),
        " ".join(first.split()) if is_heading else "",
        [" ".join(page.split()) for page in pages],
    )


def extract_pdf(data: bytes) -> Page:
    try:
        pdf = read_pdf(io.BytesIO(data))
    except InvalidInput as error:
        raise InvalidInput(f"The linked PDF {error}.") from error
    except Exception as error:
        raise InvalidInput("The linked PDF is damaged. Send its text instead.") from error
    if not (text := "\n".join(filter(None, pdf.pages))):
        raise InvalidInput("The linked PDF holds no text. If it is a scan, run text recognition on it first.")
    title = pdf.first_line if _NO_TITLE.search(pdf.title) else pdf.title
    has_heading = title and title == pdf.first_line
    return Page(title=title, text=text.removeprefix(title).lstrip() if has_heading else text)


def _clean(text: str) -> str:
    return plain_letters(whole_characters(text.replace("\0", "")))
