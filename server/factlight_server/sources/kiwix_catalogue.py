"""Finds a copy of Wikipedia in Kiwix's catalogue. File names carry a month, so each is looked up anew."""

import re
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree

from factlight import WikipediaSize
from factlight_server.errors import InvalidInput
from factlight_server.sources.download import fetch_small

# By their codes in Wikipedia's addresses, and in the catalogue.
LANGUAGES = {"en": "eng", "es": "spa", "de": "deu", "hi": "hin", "ru": "rus", "ar": "ara", "zh": "zho", "tr": "tur"}
LANGUAGES |= {"vi": "vie"}
# English is the largest.
SIZES = [
    WikipediaSize(name="top_mini", about="The opening and infobox of the most read articles", most_mb=300),
    WikipediaSize(name="top_nopic", about="The most read articles, whole", most_mb=2800),
    WikipediaSize(name="all_mini", about="The opening and infobox of every article", most_mb=13_000),
    WikipediaSize(name="all_nopic", about="Every article, whole", most_mb=53_000),
]
CREDIT = "Wikipedia's text is CC BY-SA. The copies are made by Kiwix (kiwix.org)."


class Copy(NamedTuple):
    url: str
    file_name: str
    size: int


def newest_copy(catalogue: str, language: str, size: str, *, offline: bool) -> Copy:
    listing = fetch_small(f"{catalogue}?lang={LANGUAGES[language]}&count=-1", offline=offline)
    root = etree.fromstring(listing or b"<feed/>", etree.XMLParser(recover=True, resolve_entities=False))
    found: dict[str, list[Copy]] = {}
    for entry in [] if root is None else root.iter("{*}entry"):
        name, flavour, tags = (entry.findtext(f"{{*}}{field}", "") for field in ("name", "flavour", "tags"))
        links = [link for link in entry.iter("{*}link") if link.get("href", "").endswith(".zim.meta4")]
        if links and name.startswith(f"wikipedia_{language}_") and "_ftindex:yes" in tags.split(";"):
            url, length = urljoin(catalogue, links[0].get("href").removesuffix(".meta4")), links[0].get("length", "")
            copy = Copy(url, re.sub(r"[^\w.-]", "_", url.rpartition("/")[2]), int(length) if length.isdecimal() else 0)
            found.setdefault(f"{name.split('_', 2)[2]}_{flavour.strip('_')}", []).append(copy)
    if size not in found:
        others = ", ".join(one.name for one in SIZES if one.name in found)
        raise InvalidInput(
            f"Kiwix has no searchable `{size}` copy in that language" + f". It has: {others}" * bool(others)
        )
    return max(found[size], key=lambda one: one.file_name)


def hash_of(copy: Copy, *, offline: bool) -> str:
    written = re.match(rb"[0-9a-f]{64}\b", fetch_small(f"{copy.url}.sha256", offline=offline).strip().lower())
    if not written:
        raise InvalidInput("Kiwix gave no hash for the copy, so it could not be checked")
    return written[0].decode()
