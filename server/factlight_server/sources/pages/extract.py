"""The article inside a page's HTML."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from typing import Any

from factlight_server.errors import InvalidInput
from factlight_server.formats.html import holds_data, table_as_markdown
from factlight_server.formats.markup import keep_meaning
from factlight_server.sources.pages.claim_review import Review, claim_reviews, review_in
from factlight_server.sources.pages.headline import headline_of
from factlight_server.sources.pages.walls import look_of, wall_of
from factlight_server.text.letters import plain_letters
from factlight_server.text.powers import with_powers_written_out

_MAX_LINKED_SHARE = 0.5
_MAX_REVIEWS = 5
_AROUND_JSON = re.compile(r"(?://|/\*)?\s{0,9}(?:<!\[CDATA\[|\]\]>|<!--|-->)\s{0,9}(?:\*/)?")
# Extraction takes time by the square of their number.
_MOST_ELEMENTS = 40_000
# No part of what the article claims.
_AROUND_ARTICLE = [
    "//figcaption",
    "//*[self::p or self::div or self::span][string-length() < 400]"
    "[contains(@class, 'byline') or contains(@class, 'caption')]",
]


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    url: str = ""
    date: str | None = None
    is_listing: bool = False
    reviews: tuple[Review, ...] = ()
    # It has ClaimReview markup that could not be read.
    has_unread_review: bool = False
    # What stands in the article's place, as a key of `notices.WALLS`. Such a page has no text.
    wall: str = ""


def extract_page(
    html: str,
    most_elements: int | None = _MOST_ELEMENTS,
    most_reviews: int | None = _MAX_REVIEWS,
    url: str = "",
    *,
    as_evidence: bool = False,
) -> Page:
    """`as_evidence`, the text is Markdown, with its headings and all its tables."""
    # Imported late: it takes 20 MB, and the extension sends text.
    import trafilatura

    # The parser refuses a bare fragment, which is all that some walls are.
    tree = trafilatura.load_html(html if "<html" in html[:5000].lower() else f"<html>{html}")
    if tree is None:
        return Page(wall="empty")
    if most_elements and tree.xpath("count(//*)") > most_elements:
        raise InvalidInput(f"The page has more than {most_elements:,} elements. Send its text instead.")
    dates = {"extensive_search": False, "original_date": True}
    about = trafilatura.extract_metadata(tree, date_config=dates)
    teasers, reviews = _count_teasers(tree), list(_reviews(tree))
    keep_meaning(tree)
    links = {" ".join(link.text_content().split()) for link in tree.iter("a")}
    title = with_powers_written_out(plain_letters(headline_of(tree, url or about.url or "") or about.title or ""))
    look = look_of(tree)
    tables = _with_structure_marked(tree) if as_evidence else {}
    text = trafilatura.extract(tree, include_comments=False, prune_xpath=None if as_evidence else _AROUND_ARTICLE) or ""
    wall = "" if tables else wall_of(title, text, look)
    lines = [line.removeprefix("- ") for line in text.splitlines()]
    linked = sum(len(line) for line in lines if line in links)
    is_listing = linked > _MAX_LINKED_SHARE * len(text) or teasers >= max(5, len(lines) / 3)
    for mark, table in tables.items():
        # trafilatura may take a table for furniture.
        text = text.replace(mark, f"\n\n{table}\n\n") if mark in text else f"{text}\n\n# \n\n{table}"
    return Page(
        title=title,
        text="" if wall else with_powers_written_out(plain_letters(text)),
        wall=wall,
        url=about.url or "",
        date=about.date,
        reviews=tuple(
            dict.fromkeys(
                review._replace(publisher=review.publisher or about.sitename or "") for review in reviews if review
            )
        )[:most_reviews],
        has_unread_review=None in reviews,
        is_listing=is_listing,
    )


def _with_structure_marked(tree: Any) -> dict[str, str]:
    """trafilatura keeps neither a heading's level nor a cell's span. Gives each table by the words in its place."""
    for heading in tree.xpath("//h2 | //h3 | //h4 | //h5 | //h6"):
        heading.text = f"{'#' * int(heading.tag[1])} {heading.text or ''}"
    tables = {}
    for table in filter(holds_data, tree.xpath("//table[not(.//table or ancestor::nav or ancestor::footer)]")):
        tables[mark := f"In this place stands the table {secrets.token_hex(8)} of the page."] = table_as_markdown(table)
        table.clear(keep_tail=True)
        table.tag, table.text = "p", mark
    return tables


def _count_teasers(tree: Any) -> int:
    """Headings that link elsewhere, on a page that does not declare itself an article."""
    if tree.xpath("//meta[@property='og:type' and contains(@content, 'article')]"):
        return 0
    outside_furniture = "not(ancestor::aside or ancestor::nav or ancestor::footer)"
    return len(tree.xpath(f"//*[(self::h2 or self::h3) and (.//a or ancestor::a) and {outside_furniture}]"))


def _reviews(tree: Any) -> Iterator[Review | None]:
    """None stands for markup that cannot be read."""
    scripts = tree.xpath("//script[contains(@type, 'ld+json') and contains(., 'ClaimReview')]")
    items = tree.xpath("//*[contains(@itemtype, 'ClaimReview') or contains(@typeof, 'ClaimReview')]")
    if not scripts and not items:
        return
    import extruct
    from extruct.jsonld import JsonLdExtractor

    for script in scripts:
        script.text = _AROUND_JSON.sub("", script.text)
        # Some sites escape the whole script for HTML, the JSON's own quote marks too.
        script.text = script.text if '"' in script.text else unescape(script.text)
        script.set("type", "application/ld+json")
        try:
            yield from map(review_in, claim_reviews(JsonLdExtractor().extract_items(script)))
        except (ValueError, RecursionError):
            yield None
    if items:
        found = extruct.extract(tree, base_url="", syntaxes=["microdata"], uniform=True, errors="ignore")
        yield from list(map(review_in, claim_reviews(found))) or [None]
