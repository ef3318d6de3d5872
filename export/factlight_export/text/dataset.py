"""Labelled articles, split into a training part and a calibration part."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factlight_export.labelled import read_labelled
from factlight_server.errors import InvalidInput
from factlight_server.stages.screen.text import screen_input


@dataclass(frozen=True)
class Article:
    group: str
    title: str
    text: str
    fake: bool
    publisher: str


def group_name(path: Path) -> str:
    return path.name.split(".")[0]


def read_articles(paths: Sequence[Path]) -> list[Article]:
    """The real and fake rows. Satire is left out: it imitates news, so it would teach false alarms."""
    articles = []
    for path in paths:
        for row in read_labelled(path):
            if not (row.text("title") or row.text("text")):
                raise row.error("needs a `title` or a `text`")
            if (label := row.label()) in ("real", "fake"):
                articles.append(
                    Article(
                        group_name(path),
                        row.text("title"),
                        row.text("text"),
                        label == "fake",
                        row.text("publisher"),
                    )
                )
    return articles


def is_ordinary(articles: Sequence[Article]) -> list[bool]:
    """Whether each comes from a file of real rows alone, where other files have rows of both kinds."""
    with_fakes = {article.group for article in articles if article.fake}
    has_mixed_file = any(not article.fake and article.group in with_fakes for article in articles)
    return [has_mixed_file and article.group not in with_fakes for article in articles]


def split(
    articles: Sequence[Article], calibration_share: float, left_out_publishers: Sequence[str]
) -> tuple[list[Article], list[Article]]:
    """Splits by a hash of the opening, so copies of a story land on one side and row order is irrelevant."""
    left_out = {publisher.lower() for publisher in left_out_publishers}
    if unknown := left_out - {article.publisher.lower() for article in articles}:
        raise InvalidInput(f"No row has the publisher {min(unknown)!r}.")
    training: list[Article] = []
    calibration: list[Article] = []
    for article in articles:
        draw = zlib.crc32(screen_input("", article.text or article.title)[:200].encode()) / 2**32
        held = draw < calibration_share or article.publisher.lower() in left_out
        (calibration if held else training).append(article)
    for name, part in (("training", training), ("calibration", calibration)):
        if len({article.fake for article in part}) < 2:
            raise InvalidInput(
                f"The {name} part ({len(part)} rows) needs both real and fake rows. "
                "Add rows or change --calibration-share."
            )
    return training, calibration
