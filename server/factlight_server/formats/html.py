"""HTML as Markdown. Word files and PDFs come this way too."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html
from lxml.etree import ParserError, iterwalk

from factlight_server.formats.markup import keep_meaning
from factlight_server.formats.tables import Grid, labelled_lines, table_text
from factlight_server.text.blocks import PAGE_END
from factlight_server.text.letters import plain_letters
from factlight_server.text.powers import with_powers_written_out

# HTML can hold no form feed.
PAGE_MARK = "\U0010fffd"

_MARKS = {f"h{level}": "#" * level + " " for level in range(1, 7)} | {"li": "- "}
_BLOCKS = {*_MARKS, "p", "div", "br", "dt", "dd", "pre", "blockquote", "section", "table", "td", "th", "ul", "ol"}
_MOST_SPANNED = 200


def parsed(html: str) -> Any:
    try:
        return lxml.html.fragment_fromstring(html, create_parent=True)
    except (ParserError, ValueError):
        return lxml.html.Element("div")


def markdown_of(tree: Any) -> str:
    keep_meaning(tree)
    text = "\n\n".join(filter(None, _blocks(tree)))
    return with_powers_written_out(plain_letters(text)).replace(PAGE_MARK, PAGE_END)


def holds_data(table: Any) -> bool:
    """Any other table only lays out a page."""
    has_pairs = table.xpath("boolean((./tr | ./*/tr)[count(td | th) > 1])")
    return bool(has_pairs and table.get("role") != "presentation" and not table.xpath(".//h1 | .//h2 | .//h3"))


def table_as_markdown(table: Any) -> str:
    is_infobox = "infobox" in table.get("class", "")
    lists_by_lines = is_infobox or "wikitable" in table.get("class", "")
    for separated in table.xpath(".//br[ancestor::td] | .//li | .//td/p[following-sibling::p]"):
        separated.tail = ("; " if separated.tag == "li" or lists_by_lines else " ") + (separated.tail or "")
    for separated in table.xpath(".//th//br | .//th/p | .//div | .//td | .//th"):
        separated.tail = f" {separated.tail or ''}"
    caption, rows = [_words(one) for one in table.xpath("./caption")], table.xpath("./tr | ./*/tr")
    # An infobox has a label and a value in each row. Any other table has its labels at the top.
    widest = [row.xpath("./th | ./td") for row in rows if row.xpath("count(th | td) > 1")]
    if [cell.tag for cell in widest[0]] == ["th", "td"] or is_infobox:
        return "\n\n".join(filter(None, [*caption, *labelled_lines([row for row in _grid(rows) if any(row)])]))
    return table_text([*([one] for one in caption), *_grid(rows)])


def _blocks(tree: Any) -> Iterator[str]:
    mark, words, walk = "", "", iterwalk(tree, ("start", "end", "comment", "pi"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            if line := " ".join(words.split()):
                yield mark + line
            mark, words = _MARKS.get(element.tag, "" if line else mark) if event == "start" else "", ""
        if event != "start":
            words += element.tail or ""
        elif element.tag == "table" and holds_data(element):
            yield table_as_markdown(element)
            walk.skip_subtree()
        elif element.tag in ("script", "style"):
            walk.skip_subtree()
        else:
            words += element.text or ""
    yield " ".join(words.split())


def _grid(rows: list[Any]) -> Grid:
    """Each row's cells, where one that spans several rows or columns stands in each."""
    grid: Grid = []
    from_above: dict[int, tuple[str, int]] = {}
    for row in rows:
        own = [(_words(cell), _span(cell, "rowspan"), _span(cell, "colspan")) for cell in row.xpath("./th | ./td")]
        cells = [(words, height) for words, height, width in own for _ in range(width)]
        for column, cell in sorted(from_above.items()):
            cells.insert(column, cell)
        from_above = {at: (words, left - 1) for at, (words, left) in enumerate(cells) if left > 1}
        grid.append([words for words, _ in cells])
    return grid


def _span(cell: Any, direction: str) -> int:
    written = cell.get(direction, "")[:6]
    return (
        max(1, int(written) if direction == "rowspan" else min(int(written), _MOST_SPANNED))
        if written.isdecimal()
        else 1
    )


def _words(element: Any) -> str:
    return re.sub(r"(?: ?;)+", ";", " ".join(element.text_content().split())).strip("; ")
