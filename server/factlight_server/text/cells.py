"""A table's cells, each as a person reads it: with its row, its column, and the unit or scale in their headings."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from factlight_server.text.inline import without_markup
from factlight_server.text.quantities import quantities

YEAR = re.compile(r"(?<![\d.,])(?:1[89]|20)\d\d(?![\d%]|[.,]\d)")

_FIGURE = re.compile(r"[^\w\n]{0,3}(?:[A-Z]{1,3}\$? ?)?[-−–]?\d[\d.,' ]*(?:[^\d\s]{1,12} ?){0,2}")
_BARE = re.compile(r"(?P<hedge>[a-z. ]{1,12} |[~<>] ?)?(?P<minus>[-−–(])?(?P<number>\d[\d,]*(?:\.\d+)?)\)?")
_CURRENCY = r"(?:US)?[$£€¥₹]|USD|EUR|GBP|INR|JPY|CHF|CAD|AUD"
_SCALES = {
    "thousand": r"thousands?|k|['’]?000s?|1,?000s?",
    "million": r"millions?|mn|mio\.?",
    "billion": r"billions?|bn",
    "trillion": r"trillions?|tn",
}
_SCALE = "|".join(f"(?P<{name}>{spelt})" for name, spelt in _SCALES.items())
_UNIT = re.compile(
    rf"(?:(?:all )?(?:figures|amounts|values)(?: are)? )?(?:in )?(?P<sign>{_CURRENCY})? ?"
    rf"(?:(?:{_SCALE}|(?(sign)(?P<letter>[mb])|(?!)))(?!\w))? ?(?:of )?(?:(?P<code>{_CURRENCY})|(?P<unit>.*))",
    re.IGNORECASE,
)
_NOTE = re.compile(rf"[(\[]([^()\[\]]{{1,40}})[)\]]|(?:, |\b(?=in )|(?=%|{_CURRENCY}))([^(),]{{1,24}}?)[.:]?$")
_MOST_KEYS = 3
# A row that opens with a sentence, such as a rumour, is qualified by all its other cells.
_SENTENCE_WORDS = 7


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None and YEAR.fullmatch(cell[:4]) is None


def cells_in(row: str) -> tuple[str, ...]:
    cells = re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))
    return tuple(without_markup(cell).strip() for cell in (cells if cells[-1] else cells[:-1]))


@dataclass(eq=False)
class Table:
    header: tuple[str, ...]
    # The lines above it, the nearest first. They may give the unit of all its figures.
    captions: list[str]
    rows: list[tuple[str, ...]] = field(default_factory=list)

    @cached_property
    def keys(self) -> list[int]:
        """The columns that say what a row is about: those before the figures, the first of names, and any of years."""
        columns = [[row[at] for row in self.rows if row[at]] for at in range(len(self.header))]
        years = [at for at, cells in enumerate(columns) if cells and all(YEAR.match(cell) for cell in cells)]
        figures = [at for at, cells in enumerate(columns) if at not in years and _are_figures(cells)]
        first = next((at for at in range(len(columns)) if at not in figures), 0)
        leading = range(first, next((at for at in figures if at > first), first + 1))[:_MOST_KEYS]
        when = [at for at in years if figures and re.fullmatch(r"(?i)year|date|period", self.header[at])]
        names = [at for at, cells in enumerate(columns) if cells and not any(cell[0].isdigit() for cell in cells)]
        return sorted({*leading, *when, *[at for at in names if at not in figures][:1]})

    def cells(self, row: int) -> list["Cell"]:
        own = self.rows[row]
        others = [at for at, cell in enumerate(own) if cell and at not in self.keys]
        if not others or any(
            len(own[at].split()) >= _SENTENCE_WORDS and not is_figure(own[others[0]]) for at in self.keys
        ):
            return [Cell(self, row, None)]
        return [Cell(self, row, at) for at in others]


class Cell(NamedTuple):
    table: Table
    row: int
    # None for a row that is read whole.
    column: int | None

    @property
    def names(self) -> list[str]:
        return [name for at in self.table.keys if (name := self.table.rows[self.row][at])]

    @property
    def label(self) -> str:
        return "" if self.column is None else unit_in(self.table.header[self.column])[0]

    @property
    def value(self) -> str:
        return "" if self.column is None else self._value(self.column)

    @property
    def row_words(self) -> str:
        columns = range(len(self.table.header)) if self.column is None else self.table.keys
        told = ((unit_in(self.table.header[at])[0], self._value(at)) for at in columns)
        return " ".join(_labelled(label, value) for label, value in told if value)

    @property
    def words(self) -> str:
        return f"{self.row_words} {_labelled(self.label, self.value)}" if self.value else self.row_words

    @property
    def place(self) -> str:
        column = f", column “{self.label}”" if self.label else ""
        return f"row “{', '.join(self.names)[:60] or self.row + 1}”{column}"

    def series(self) -> dict[str, "Cell"]:
        """The same figure in each year, whether the years run along the header or down a column."""
        along = [self._replace(column=at) for at in range(len(self.table.header)) if at not in self.table.keys]
        down = (self._replace(row=at) for at in range(len(self.table.rows)))
        return {
            years[0]: one
            for one in (along if YEAR.search(self.label) else down)
            if one.value
            and (years := YEAR.findall(one._heading))
            and YEAR.sub("", one._heading) == YEAR.sub("", self._heading)
        }

    @property
    def _heading(self) -> str:
        return " ".join([*self.names, self.label])

    def _value(self, column: int) -> str:
        written = self.table.rows[self.row][column]
        if column in self.table.keys or not (bare := _BARE.fullmatch(written)):
            return written
        has_own_unit = "(" in self.table.header[column] or YEAR.fullmatch(written)
        headings = [self.table.header[column], *self.names, *([] if has_own_unit else self.table.captions)]
        form = next((form for heading in headings if (form := unit_in(heading)[1])), "{}")
        return (bare["hedge"] or "") + "-" * bool(bare["minus"]) + form.replace("{}", bare["number"])


@lru_cache(4096)
def unit_in(heading: str) -> tuple[str, str]:
    """The heading without its unit, and how a number under it is written out: `£{} million`. Or nothing."""
    for note in _NOTE.finditer(heading):
        unit = _UNIT.fullmatch((note[1] or note[2]).strip())
        if not unit:
            continue
        letter = {"m": "million", "b": "billion"}.get((unit["letter"] or "").lower(), "")
        sign, scale = unit["sign"] or unit["code"] or "", next((name for name in _SCALES if unit[name]), letter)
        rest = unit["unit"] or ""
        after = f" {scale}" * bool(scale) + (rest if rest[:1] in ("", "%") else f" {rest}")
        form = f"{{}}{after} {sign}" if sign.isalpha() else f"{sign}{{}}{after}"
        if sign or scale or (rest and [one.kind for one in quantities(form.replace("{}", "7"))][:1] != ["count"]):
            return " ".join(f"{heading[: note.start()]} {heading[note.end() :]}".split()), form
    return heading, ""


def _are_figures(cells: list[str]) -> bool:
    return 2 * sum(map(is_figure, cells)) > len(cells)


def _labelled(label: str, value: str) -> str:
    return f"{label}: {value.removesuffix('.')}." if label else f"{value.removesuffix('.')}."
