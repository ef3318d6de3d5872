"""A run's report as one HTML file, with its plots."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from factlight_export.evaluation.tables import Report, Table, tables_of
from factlight_server.extras import has_extra

_TITLE = "Factlight evaluation"
_STYLE = """body { font: 15px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
img { max-width: 100% } table { border-collapse: collapse } th { white-space: pre }
th, td { padding: 2px 20px 2px 0; border-bottom: 1px solid #ddd; text-align: left }"""


def write_page(reports: Sequence[Report], file: Path) -> None:
    tables = [_table(table) for table in tables_of(reports)]
    overview, *plots = _plots(reports)
    details = [table + plot for table, plot in zip(tables, plots, strict=False)]
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{_TITLE}</title><style>{_STYLE}</style>'
    parts = [head, f"<h1>{_TITLE}</h1>", overview, *tables[len(reports) :], *details, "</html>"]
    file.write_text("\n".join(parts), encoding="utf-8")


def _table(table: Table) -> str:
    caption, (heads, *rows) = table
    lines = ["".join(f"<th>{escape(cell)}</th>" for cell in heads)]
    lines += [
        f"<th>{escape(name)}</th>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) for name, *cells in rows
    ]
    return f"<h2>{escape(caption)}</h2><table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _plots(reports: Sequence[Report]) -> list[str]:
    """One of all the reports, then one of each."""
    if not has_extra("export"):
        return ["<p>With the <code>export</code> extra, this page also has plots.</p>", *[""] * len(reports)]
    from factlight_export.evaluation import plots

    return [plots.overview(reports), *map(plots.details, reports)]
