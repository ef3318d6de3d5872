"""A fact-checker's RSS or Atom feed. It lists only pages, and each page has its ClaimReview."""

import asyncio
import io
import time
from collections.abc import Callable, Collection, Iterator
from datetime import date
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from protego import Protego

from factlight_server.errors import InvalidInput
from factlight_server.settings import LOOPBACK_HOSTS, Settings
from factlight_server.sources.download import Refused, fetch_small
from factlight_server.sources.outlets.urls import site_of
from factlight_server.sources.pages.claim_review import Review
from factlight_server.sources.pages.extract import Page
from factlight_server.sources.pages.fetch import fetch_page
from factlight_server.sources.search.contact import user_agent
from factlight_server.text.dates import date_if_clear

# The open feed lacks these, or has little of them.
KNOWN_FEEDS = {
    "Snopes": "https://www.snopes.com/feed/",
    "Full Fact": "https://fullfact.org/feed/",
    "FactCheck.org": "https://www.factcheck.org/feed/",
    "Correctiv": "https://correctiv.org/category/faktencheck/feed/",
}
_MOST_ITEMS = 100
_LEAST_PAUSE, _MOST_PAUSE = 1, 120


class Item(NamedTuple):
    url: str
    day: date | None
    # Only the claim and the rating, since these feeds have no open licence.
    reviews: list[Review]


def is_syndicated(opening: bytes) -> bool:
    return opening.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and any(
        tag in opening for tag in (b"<rss", b"<feed", b"<rdf:RDF")
    )


def new_items(
    content: bytes,
    url: str,
    seen: Collection[str],
    settings: Settings,
    extract: Callable[[str], Page],
    on_progress: Callable[[int, int], object],
) -> Iterator[Item]:
    """Of the feed's own site, as far as its robots.txt allows. A page that fails is left for the next update."""
    import feedparser

    host = urlsplit(url).hostname or ""
    entries = {urljoin(url, entry.get("link", "")): entry for entry in feedparser.parse(io.BytesIO(content)).entries}
    own = [link for link in entries if site_of(urlsplit(link).hostname or "") == site_of(host) and link != url]
    if not own:
        raise InvalidInput("The feed lists no page of its own site")
    links, rules = [link for link in own if link not in seen][:_MOST_ITEMS], {}
    for done, link in enumerate(links):
        if (robots := urljoin(link, "/robots.txt")) not in rules:
            rules[robots] = _rules_at(robots, settings)
        if not rules[robots].can_fetch(link, "factlight"):
            continue
        if (pause := rules[robots].crawl_delay("factlight") or _LEAST_PAUSE) > _MOST_PAUSE and done:
            return
        for _ in range(round(10 * pause) * bool(done)):
            on_progress(done, len(links))
            time.sleep(0.1)
        may_be_private = settings.fetch_private_addresses or host in LOOPBACK_HOSTS
        try:
            _, html = asyncio.run(fetch_page(link, user_agent(settings.contact), allow_private=may_be_private))
            page = extract(html) if isinstance(html, str) else Page()
        except InvalidInput as error:
            if any(f"answered {status}" in str(error) for status in (429, 503)):
                return
            continue
        day = date_if_clear(page.date) or date_if_clear(entries[link].get("published"))
        yield Item(link, day, [Review(one.claim, one.rating, one.publisher) for one in page.reviews])


def _rules_at(address: str, settings: Settings) -> Protego:
    """A site without the file allows all. One whose file cannot be had allows nothing."""
    try:
        return Protego.parse(fetch_small(address, offline=settings.offline).decode(errors="replace"))
    except Refused as error:
        if error.status >= 500 or error.status == 429:
            raise
        return Protego.parse("")
