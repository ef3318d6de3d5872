"""Word files and Excel workbooks. Their libraries answer a damaged file with errors of any kind."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from typing import Any

from factlight_server.errors import InvalidInput
from factlight_server.formats.html import markdown_of, parsed
from factlight_server.formats.tables import Grid, table_text

_MAX_UNPACKED_MB = 256
# Each byte of it takes over ten once it is parsed.
_MAX_MARKUP_MB = 32
_MOST_CELLS = 2_000_000
# Office puts a file with a password into its older kind of container.
_OLDER_CONTAINER = b"\xd0\xcf\x11\xe0"
_UNSEEN = re.compile(rb"<w:(?:dstrike|vanish)(?=[ /])")
_STYLES = "p[style-name='Title'] => h1:fresh"


def word_text(content: bytes) -> str:
    """With tracked changes as accepted, and the footnotes at the end."""
    import mammoth

    with _opened(content) as original, zipfile.ZipFile(file := io.BytesIO(), "w") as seen:
        for part in _markup(original):
            # mammoth knows only one of the three ways to take words out of a text.
            seen.writestr(part.filename, _UNSEEN.sub(b"<w:strike", original.read(part)))
    tree = parsed(mammoth.convert_to_html(file, style_map=_STYLES, convert_image=lambda _: []).value)
    for back in tree.xpath("//a[starts-with(@href, '#') and . = '↑']"):
        back.drop_tree()
    for notes in tree.xpath("./ol[li[contains(@id, 'note-')]]"):
        notes.addprevious(parsed("<h1>Notes</h1>"))
    return markdown_of(tree)


def workbook_text(content: bytes) -> str:
    sheets = {name: text for name, grid in sheets_in(content).items() if (text := table_text(grid))}
    is_named = len(sheets) > 1 or not any(re.fullmatch(r"(?:Sheet|Tabelle|Hoja|Feuil) ?\d*", name) for name in sheets)
    return "\n\n".join(f"# {name}\n\n{text}" if is_named else text for name, text in sheets.items())


def sheets_in(content: bytes) -> dict[str, Grid]:
    """Each cell as it is shown: 0.78 is 78% only by its format."""
    import openpyxl

    _opened(content).close()
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    grids = {}
    for sheet in (one for one in workbook.worksheets if one.sheet_state == "visible"):
        if sheet.max_row * sheet.max_column > _MOST_CELLS:
            raise InvalidInput(f"its sheet {sheet.title!r} has more than the limit of {_MOST_CELLS:,} cells")
        grid = grids[sheet.title] = [list(map(_shown, row)) for row in sheet.iter_rows()]
        for merged in sheet.merged_cells.ranges:
            for row, column in merged.cells:
                grid[row - 1][column - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return grids


def _shown(cell: Any) -> str:
    value, form = cell.value, cell.number_format or ""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in re.sub(r'"[^"]*"|\\.', "", form):
        return f"{value * 100:.12g}%"
    sign = re.search(r"[£€¥₹%]|(?<!\[)\$", form)
    number = f"{abs(value):,.15g}" if "#,#" in form else f"{abs(value):.15g}"
    return "-" * (value < 0) + (f"{number}%" if sign and sign[0] == "%" else f"{sign[0] if sign else ''}{number}")


def _opened(content: bytes) -> zipfile.ZipFile:
    if content.startswith(_OLDER_CONTAINER):
        raise InvalidInput("has a password, or is of the format before 2007; save a copy as .docx or .xlsx without one")
    file = zipfile.ZipFile(io.BytesIO(content))
    for what, own, limit in (("it", file.infolist(), _MAX_UNPACKED_MB), ("its text", _markup(file), _MAX_MARKUP_MB)):
        if sum(part.file_size for part in own) > limit * 2**20:
            raise InvalidInput(f"{what} unpacks to more than the limit of {limit} MB")
    return file


def _markup(file: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [part for part in file.infolist() if part.filename.endswith((".xml", ".rels"))]
