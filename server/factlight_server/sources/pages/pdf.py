"""A linked PDF as a page."""

import re

from factlight_server.errors import InvalidInput
from factlight_server.formats.pdf.text import read_pdf
from factlight_server.sources.pages.extract import Page
from factlight_server.text.blocks import outline_of

_NO_TITLE = re.compile(r"^(?:untitled|microsoft \w+ -|\S*$)|\.\w{3,4}$", re.IGNORECASE)


def extract_pdf(data: bytes) -> Page:
    try:
        title, text = read_pdf(data)
    except InvalidInput as error:
        raise InvalidInput(f"The linked PDF {error}.") from error
    except Exception as error:
        raise InvalidInput("The linked PDF is damaged. Send its text instead.") from error
    if not text:
        raise InvalidInput("The linked PDF holds no text.")
    plain, (first, *_) = outline_of(text)
    heading = plain[slice(*first.span)] if first.kind == "heading" else ""
    title = heading if _NO_TITLE.search(title) else title
    return Page(title=title, text=text[first.span[1] :].lstrip("\n") if heading and title == heading else text)
