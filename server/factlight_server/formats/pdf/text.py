"""A PDF's headings, paragraphs and tables, each whole though it runs over a column's or a page's end."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from factlight_server.errors import InvalidInput
from factlight_server.formats.html import PAGE_MARK, markdown_of, parsed
from factlight_server.formats.pdf.layout import BULLET, Box, Table, laid_out
from factlight_server.formats.pdf.lines import Line, drawn_lines, scanned_lines
from factlight_server.formats.pdf.margins import bodies, text_of
from factlight_server.text.blocks import PAGE_END, goes_on
from factlight_server.text.safety import whole_characters

MOST_PAGES = 2000
MOST_SCANNED_PAGES = 50
# A scan may have a stamp or a page number as text.
_LEAST_WORDS = 10
_HEADING_WORDS = 16
_LARGER = 1.12
_BROKEN = re.compile(r"\b([^\W\d]{1,40})[\xad-]\n(\W{0,2})([^\W\d]+)")


class Pdf(NamedTuple):
    # A property that nobody sees, often left over from a template.
    title: str
    text: str


@dataclass
class _Part:
    tag: str
    size: float = 0
    lines: list[str] = field(default_factory=list)
    # Whether its last line has no room left.
    is_full: bool = False
    rows: list[list[str]] = field(default_factory=list)


def read_pdf(content: bytes) -> Pdf:
    import pypdfium2

    try:
        file = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise InvalidInput(
            "has a password; save a copy without one" if is_locked else "is damaged, or no PDF"
        ) from error
    with file:
        if len(file) > MOST_PAGES:
            raise InvalidInput(f"has more than the limit of {MOST_PAGES} pages")
        pages, heights, scans = [], [], []
        for at, page in enumerate(file):
            pages.append(drawn_lines(page))
            heights.append(page.get_height())
            pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            scans += [at] if sum(map(len, pages[-1])) < _LEAST_WORDS and any(pictures) else []
            page.close()
        if len(scans) > MOST_SCANNED_PAGES:
            raise InvalidInput(
                f"has more than the limit of {MOST_SCANNED_PAGES} scanned pages; recognise their text first"
            )
        for at in scans:
            pages[at] = scanned_lines(file[at]) or pages[at]
        title = file.get_metadata_value("Title")
    return Pdf(whole_characters(title.replace("\0", "")), _text(bodies(pages, heights)))


def _text(pages: Sequence[list[Line]]) -> str:
    sizes = Counter(round(line[0].height, 1) for lines in pages for line in lines for _ in line)
    usual = max(sizes, key=lambda size: sizes[size], default=0)
    parts: list[_Part] = []
    marks = ""
    for lines in pages:
        for at, one in enumerate(laid_out(lines)):
            if isinstance(one, Box):
                _add_text(parts, one, usual, marks)
            else:
                _add_table(parts, one, marks, may_go_on=not at)
            marks = ""
        marks += PAGE_MARK
    levels = sorted({round(part.size) for part in parts if part.tag == "h"}, reverse=True)
    # Letters beyond the first plane come in halves.
    html = "".join(_html(parts, levels)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    known = set(re.findall(r"[^\W\d]+(?:-[^\W\d]+)?", html.lower()))
    html = _BROKEN.sub(lambda found: _mended(found[1], found[2], found[3], known), html).replace("\xad", "")
    text = markdown_of(parsed(html))
    return text + PAGE_END * len(marks) if text.strip() else ""


def _mended(first: str, between: str, second: str, known: set[str]) -> str:
    """The hyphen stays where the file has the word with one elsewhere, or before a capital."""
    keeps = second[0].isupper() != first[-1].isupper() or f"{first}-{second}".lower() in known
    return f"{first}{'-' * keeps}{second}{between}"


def _add_text(parts: list[_Part], box: Box, usual: float, marks: str) -> None:
    for at, line in enumerate(box.lines):
        words, size = text_of(line), max(word.height for word in line[:3])
        is_item = len(line) > 1 and BULLET.fullmatch(line[0].text) is not None
        stands_out = size > _LARGER * usual or (all(word.is_bold for word in line) and size > usual / _LARGER)
        tag = "h" if stands_out and len(line) <= _HEADING_WORDS and not words.endswith((".", ",")) else "p"
        open_ = _open_part(parts, size, in_same_box=at > 0)
        is_wrapped = open_ and not is_item and goes_on(open_.lines[-1], words, is_full=open_.is_full)
        if open_ and open_.tag == "h":
            is_wrapped = at > 0 and (tag == "h" or words[0].islower())
            open_.tag = "p" if is_wrapped and tag == "p" else "h"
        elif open_ and not is_item and at and open_.is_full:
            is_wrapped = True
        if not (open_ and is_wrapped and (tag == "p" or open_.tag == "h" or at)):
            open_ = _Part("li" if is_item and tag == "p" else tag, size)
            words = text_of(line[1:]) if open_.tag == "li" and len(line[0].text) == 1 else words
        else:
            del parts[next(place for place in range(len(parts) - 1, -1, -1) if parts[place] is open_)]
        parts.append(open_)
        open_.lines.append(marks * (not at) + words)
        following = box.lines[at + 1][0] if at + 1 < len(box.lines) else line[0]
        open_.is_full = len(box.lines) > 2 and line[-1].right + following.right - following.left > box.right - size
        open_.is_full &= len(line) > 3


def _open_part(parts: list[_Part], size: float, *, in_same_box: bool) -> _Part | None:
    """The one that a line may go on with. Footnotes in smaller type may have come between."""
    for part in reversed(parts[-1:] if in_same_box else parts[-12:]):
        if not part.lines or part.size > size / _LARGER:
            return part if part.lines and part.size < size * _LARGER else None
    return None


def _add_table(parts: list[_Part], table: Table, marks: str, *, may_go_on: bool) -> None:
    rows = [["\n".join(text_of(line) for box in cell for line in box.lines) for cell in row] for row in table]
    if not (may_go_on and parts and parts[-1].rows and len(parts[-1].rows[0]) == len(rows[0])):
        parts += [_Part("p", lines=[marks]), _Part("table", rows=rows)]
        return
    rows = [row for row in rows if row != parts[-1].rows[0]] or rows
    rows[0][0] = marks + rows[0][0]
    parts[-1].rows += rows


def _html(parts: Sequence[_Part], levels: list[int]) -> Iterator[str]:
    for part in parts:
        tag = f"h{min(6, 1 + levels.index(round(part.size)))}" if part.tag == "h" else part.tag
        rows = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in part.rows)
        words = "\n".join(part.lines)
        inner = words.lstrip(PAGE_MARK)
        yield f"<p>{words.removesuffix(inner)}</p><{tag}>{inner}{''.join(rows)}</{tag}>"
