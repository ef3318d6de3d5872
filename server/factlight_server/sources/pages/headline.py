"""A page's headline, from the titles that it declares and the headings that it shows."""

import html
from typing import Any

from factlight_server.text.headlines import is_site_name, without_site_name
from factlight_server.text.words import keywords

_TITLES = ("//meta[@property='og:title' or @name='og:title']/@content", "//meta[@name='twitter:title']/@content")
_SITE_NAMES = "//meta[@property='og:site_name' or @name='application-name']/@content"
_MIN_WORDS = 3
_MOST_HEADINGS = 10


def headline_of(tree: Any, url: str) -> str:
    """The heading that a reader sees, if a declared title bears it out. Many a first heading is a logo or a section."""
    names = [str(name) for name in tree.xpath(_SITE_NAMES)[:_MOST_HEADINGS]]

    def cleaned(texts: list[str]) -> list[str]:
        found = (without_site_name(html.unescape(text), url, names) for text in texts[:_MOST_HEADINGS])
        return [text for text in found if text and not is_site_name(text, url, names)]

    tab = [title.text_content() for title in tree.xpath("//title[not(ancestor::svg)]")[:1]]
    titles = cleaned([*(text for path in _TITLES for text in tree.xpath(path)), *tab])
    for line_break in tree.xpath("//h1//br"):
        line_break.tail = f" {line_break.tail or ''}"
    headings = cleaned([heading.text_content() for heading in tree.xpath("//h1[not(ancestor::nav)]")])
    full = [heading for heading in headings if len(heading.split()) >= _MIN_WORDS]
    best = max(full, key=lambda heading: _shared(heading, titles), default="")
    if best and (_shared(best, titles) >= 0.5 or all(len(title.split()) < _MIN_WORDS for title in titles)):
        return best
    return next(iter([*titles, *headings]), "")


def _shared(heading: str, titles: list[str]) -> float:
    """The largest share of a title's words that the heading has."""
    own = set(keywords(heading))
    return max((len(own & said) / len(said) for title in titles if (said := set(keywords(title)))), default=0)
