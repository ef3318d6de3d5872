"""The article inside a page's HTML."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from factlight_server.errors import InvalidInput
from factlight_server.sources.pages.claim_review import Review, claim_reviews, review_in

_MAX_LINKED_SHARE = 0.5
_MAX_REVIEWS = 5
# Extraction takes time by the square of their number.
_MOST_ELEMENTS = 40_000


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    url: str = ""
    date: str | None = None
    is_listing: bool = False
    reviews: tuple[Review, ...] = ()


def extract_page(html: str, most_elements: int | None = _MOST_ELEMENTS) -> Page:
    # Imported late: it takes 20 MB, and the extension sends text.
    import trafilatura

    tree = trafilatura.load_html(html) if html.strip() else None
    if tree is None:
        return Page()
    if most_elements and tree.xpath("count(//*)") > most_elements:
        raise InvalidInput(f"The page has more than {most_elements:,} elements. Send its text instead.")
    dates = {"extensive_search": False, "original_date": True}
    about = trafilatura.extract_metadata(tree, date_config=dates)
    links = {" ".join(link.text_content().split()) for link in tree.iter("a")}
    teasers, reviews = _count_teasers(tree), tuple(_reviews(tree))[:_MAX_REVIEWS]
    text = trafilatura.extract(tree, include_comments=False) or ""
    lines = [line.removeprefix("- ") for line in text.splitlines()]
    linked = sum(len(line) for line in lines if line in links)
    return Page(
        title=about.title or "",
        text=text,
        url=about.url or "",
        date=about.date,
        reviews=reviews,
        is_listing=linked > _MAX_LINKED_SHARE * len(text) or teasers >= max(5, len(lines) / 3),
    )


def _count_teasers(tree: Any) -> int:
    """Headings that link elsewhere, on a page that does not declare itself an article."""
    if tree.xpath("//meta[@property='og:type' and contains(@content, 'article')]"):
        return 0
    outside_furniture = "not(ancestor::aside or ancestor::nav or ancestor::footer)"
    return len(tree.xpath(f"//*[(self::h2 or self::h3) and (.//a or ancestor::a) and {outside_furniture}]"))


def _reviews(tree: Any) -> Iterator[Review]:
    for script in tree.xpath("//script[@type='application/ld+json' and contains(., 'ClaimReview')]"):
        with suppress(ValueError, RecursionError):
            yield from filter(None, map(review_in, claim_reviews(json.loads(script.text, strict=False))))
