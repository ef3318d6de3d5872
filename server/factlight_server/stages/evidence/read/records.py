"""What documents hold on each thing that they name: a table's rows and columns, and lines such as "Area: 92 km²"."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache, cached

from factlight_server.sources.candidate import Candidate
from factlight_server.stages.evidence.cut.passages import PASSAGES_KEPT, Passage, cut
from factlight_server.text.blocks import LABELLED
from factlight_server.text.cells import YEAR, Table
from factlight_server.text.language import ENGLISH
from factlight_server.text.quantities import Quantity, quantities

_ASIDE = re.compile(r"\([^()]*\)")
_VALUE_CHARS = 250


class Entry(NamedTuple):
    value: str
    document: Candidate
    passage: Passage

    @property
    def amount(self) -> Quantity | None:
        """Its one figure. A value with several is a list."""
        found = [one for one in quantities(_ASIDE.sub("", self.value)) if one.readings and one.kind != "ordinal"]
        return found[0] if len(found) == 1 and any(map(str.isdecimal, found[0].text)) else None


@dataclass(eq=False)
class Record:
    names: Sequence[str]
    # The records of one table are of one kind. So are those of no table.
    table: tuple[Table, bool] | None
    entries: dict[str, Entry] = field(default_factory=dict)


def records_in(documents: Sequence[Candidate]) -> list[Record]:
    return [record for one in documents if not one.review for record in _records(one)]


def _size(records: list[Record]) -> int:
    return 1 + sum(len(one.entries) for one in records)


@cached(LRUCache(PASSAGES_KEPT, _size), lock=threading.Lock())
def _records(document: Candidate) -> list[Record]:
    found: dict[tuple[object, ...], Record] = {}
    for passage in cut(document.text, ENGLISH):
        for names, table, label, value in _entries(document, passage):
            record = found.setdefault((*names, table), Record(names, table))
            record.entries.setdefault(label, Entry(value, document, passage))
    return list(found.values())


def _entries(document: Candidate, passage: Passage) -> Iterator[tuple[list[str], tuple[Table, bool] | None, str, str]]:
    if cell := passage.cell:
        if cell.value:
            yield cell.names, (cell.table, False), cell.label, cell.value
            yield from [([cell.label], (cell.table, True), " ".join(cell.names), cell.value)] * (
                not YEAR.search(cell.label)
            )
        return
    headings = [document.text[slice(*span)] for span in passage.above[-1:]]
    for line in map(LABELLED.fullmatch, document.text[slice(*passage.sentence)].splitlines()):
        if line and len(line["value"]) <= _VALUE_CHARS:
            # "Area, total" is the total area.
            label = " ".join(reversed(line["label"].lower().split(", ")))
            yield from (([name], None, label, line["value"]) for name in (document.title, *headings) if name)
