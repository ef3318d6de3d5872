"""Labelled rows for training and measuring: any table, and the papers' data sets as their makers hand them out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from factlight import Check
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import Row, read_rows

_MMCOVAR_LABELS = {"1": "real", "1.0": "real", "0": "fake", "0.0": "fake"}
_STORY_FILES = ("news content.json", "news_content.json")


def read_labelled(path: Path) -> list[Row]:
    rows = list(_fakenewsnet(path)) if path.is_dir() else [_with_label(row) for row in read_rows(path)]
    if not rows:
        raise InvalidInput(f"{path}: a folder must be FakeNewsNet's, with <fake|real>/<id>/news content.json in it.")
    return rows


def _with_label(row: Row) -> Row:
    """MMCoVaR rates a story's publisher as reliable or not."""
    if "label" in row.fields or "reliability" not in row.fields:
        return row
    if (label := _MMCOVAR_LABELS.get(row.text("reliability"))) is None:
        raise row.error(f"the reliability is {row.text('reliability')!r}; use 1 for reliable, or 0")
    return Row(row.place, row.fields | {"label": label})


def _fakenewsnet(folder: Path) -> Iterator[Row]:
    """The crawler leaves an empty story where a page had gone. Those are passed over."""
    for file in sorted(folder.resolve().rglob("*")):
        if file.name.lower() in _STORY_FILES and (label := file.parent.parent.name.lower()) in ("real", "fake"):
            for row in read_rows(file, may_be_empty=True):
                if story := {name: row.text(name) for name in ("title", "text") if row.text(name)}:
                    about = {"id": file.parent.name, "label": label, "source": file.parents[2].name, "kind": "article"}
                    yield Row(str(file), story | about | {"url": row.text("url")})


def labelled_checks(files: Sequence[Path]) -> Iterator[tuple[str, Check]]:
    """The rows of the `checks.jsonl` that `factlight eval --out` writes."""
    for row in (row for path in files for row in read_rows(path)):
        try:
            yield row.label(), msgspec.convert(row.fields.get("check"), Check)
        except msgspec.ValidationError as error:
            raise row.error("holds no check. Name the checks.jsonl that `factlight eval --out` writes") from error
