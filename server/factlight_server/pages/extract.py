"""The article inside a page's HTML."""

from dataclasses import dataclass
from typing import Any

import trafilatura

_MAX_LINKED_SHARE = 0.5


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    url: str = ""
    date: str | None = None
    is_listing: bool = False


def extract_page(html: str | bytes, *, with_date: bool = False) -> Page:
    tree = trafilatura.load_html(html) if html.strip() else None
    if tree is None:
        return Page()
    dates = {"extensive_search": False, "original_date": True}
    about = trafilatura.extract_metadata(tree, date_config=dates)
    links = {" ".join(link.text_content().split()) for link in tree.iter("a")}
    teasers = _count_teasers(tree)
    text = trafilatura.extract(tree, include_comments=False) or ""
    lines = [line.removeprefix("- ") for line in text.splitlines()]
    linked = sum(len(line) for line in lines if line in links)
    return Page(
        title=about.title or "",
        text=text,
        url=about.url or "",
        date=about.date if with_date else None,
        is_listing=linked > _MAX_LINKED_SHARE * len(text) or teasers >= max(5, len(lines) / 3),
    )


def _count_teasers(tree: Any) -> int:
    """Headings that link elsewhere, on a page that does not declare itself an article."""
    if tree.xpath("//meta[@property='og:type' and contains(@content, 'article')]"):
        return 0
    outside_furniture = "not(ancestor::aside or ancestor::nav or ancestor::footer)"
    return len(tree.xpath(f"//*[(self::h2 or self::h3) and (.//a or ancestor::a) and {outside_furniture}]"))
