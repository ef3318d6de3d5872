"""A Wikipedia article's HTML as text, with each row of a table as a sentence that can be read alone."""

from collections.abc import Iterator
from typing import Any

import lxml.html
from lxml.etree import ParserError

from factlight_server.sources.pages.markup import keep_meaning
from factlight_server.text.powers import with_powers_written_out

# Footnotes, lists of other articles, notices, and what only sorts a table.
_FURNITURE = ("reference", "references", "navbox", "sidebar", "metadata", "hatnote", "noprint", "mw-editsection")
_DROPPED = " | ".join(
    [
        *("//style", "//script", "//*[contains(translate(@style, ' ', ''), 'display:none')]"),
        *(f"//*[contains(concat(' ', @class, ' '), ' {name} ')]" for name in _FURNITURE),
    ]
)
_BLOCKS = "//*[self::p or self::li or self::dd or self::table][not(ancestor::table or ancestor::li or ancestor::dd)]"
_MOST_SPANNED = 200


def article_text(html: str) -> str:
    try:
        tree = lxml.html.fragment_fromstring(html, create_parent=True)
    except (ParserError, ValueError):
        return ""
    for furniture in tree.xpath(_DROPPED):
        furniture.drop_tree()
    keep_meaning(tree)
    for separated in tree.xpath("//br | //td//li"):
        separated.tail = f"; {separated.tail or ''}"
    lines = (
        line for block in tree.xpath(_BLOCKS) for line in (_rows(block) if block.tag == "table" else [_text(block)])
    )
    return with_powers_written_out("\n\n".join(filter(None, lines)))


def _rows(table: Any) -> Iterator[str]:
    """An infobox has a label and a value in each row. Any other table has its labels at the top."""
    caption = "".join(f"{_text(one)}: " for one in table.xpath("./caption"))
    labels: list[str] = []
    for cells in _grid(table):
        texts = [_text(cell) for cell in cells]
        if all(cell.tag == "th" for cell in cells):
            labels = texts if len(set(texts)) > 1 else labels
        elif labels:
            pairs = dict.fromkeys(f"{label}: {text}" for label, text in zip(labels, texts, strict=False) if text)
            yield f"{caption}{', '.join(pairs)}."
        elif any(texts):
            yield f"{caption}{': '.join(dict.fromkeys(filter(None, texts)))}."


def _grid(table: Any) -> Iterator[list[Any]]:
    """Each row's cells, where one that spans several rows or columns stands in each."""
    from_above: dict[int, tuple[Any, int]] = {}
    for row in table.xpath("./tr | ./*/tr"):
        cells = [cell for cell in row.xpath("./th | ./td") for _ in range(_span(cell, "colspan"))]
        left = [_span(cell, "rowspan") for cell in cells]
        for column, (cell, rows) in sorted(from_above.items()):
            cells.insert(column, cell)
            left.insert(column, rows)
        from_above = {at: (cell, rows - 1) for at, (cell, rows) in enumerate(zip(cells, left, strict=True)) if rows > 1}
        yield cells


def _span(cell: Any, direction: str) -> int:
    written = cell.get(direction, "")[:4]
    return min(max(1, int(written)), _MOST_SPANNED) if written.isdecimal() else 1


def _text(element: Any) -> str:
    return " ".join(element.text_content().split()).strip("; ")
