"""Lists of outlet ratings: MBFC exports, CRED-1, Wikipedia's perennial sources, and plain tables."""

import json
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.sources.outlets.ratings import Entry
from factlight_server.sources.outlets.urls import place_of, site_of

CRED1 = "CRED-1"
PERENNIAL = "Wikipedia's perennial sources"

_OUTLET_COLUMNS = ("domain", "source", "site", "outlet", "url", "urls")
_RATING_COLUMNS = ("rating", "factual_reporting", "category", "status", "credibility", "reliability")
_WORDS = {
    "high": "high, very high, reliable, generally reliable, high credibility",
    "medium": "medium, mixed, mostly factual, no consensus, medium credibility",
    "low": "low, very low, unreliable, generally unreliable, deprecated, fake, conspiracy, rumor, low credibility",
    "satire": "satire",
}
_RATINGS = {word: rating for rating, words in _WORDS.items() for word in words.split(", ")}
_HOST = re.compile(r"^[\w-]++(?:\.[\w-]++)+")
# Wikipedia's rows also link to their own references.
_REFERENCE_SITES = ("wikidata.org", "wikipedia.org", "wikisource.org", "wiktionary.org", "toolforge.org")
_BARRED_FROM_CITING = ("wikipedia.org", "wikidata.org")


def read_ratings(path: Path, origin: str | None, day: date) -> tuple[list[Entry], list[str]]:
    """The entries, and a line on each row that had to be left out."""
    rows = read_rows(path, needed=_OUTLET_COLUMNS, known=_RATING_COLUMNS)
    columns = {column for row in rows for column in row.fields}
    if not columns.intersection(_RATING_COLUMNS):
        raise rows[0].error("there is no `rating` column")
    is_perennial = {"status", "urls"} <= columns
    origin = origin or _known_list(columns) or path.name.split(".")[0]
    entries, skipped = set(), []
    for row in rows:
        said = _cells(row, next((column for column in _RATING_COLUMNS if column in row.fields), ""))
        ratings = [rating for word in said if (rating := _RATINGS.get(re.sub(r"[\s_-]+", " ", word.lower())))]
        if {"credibility_score", "category"} <= row.fields.keys() and "satire" not in ratings:
            ratings = [_by_score(row)]
        outlet = next((row.text(column) for column in _OUTLET_COLUMNS[:-1] if "." in row.text(column)), "")
        places = list(_own_places(row)) if is_perennial else [place_of(outlet)]
        if is_perennial and places and all(site_of(host) in _BARRED_FROM_CITING for host, _ in places):
            skipped.append(f"{row.place}: says only that Wikipedia may not cite itself")
        elif not ratings:
            skipped.append(f"{row.place}: {' '.join(said)!r} is no rating; use high, medium, low or satire")
        elif not places or not all(_HOST.fullmatch(host) for host, _ in places):
            skipped.append(f"{row.place}: names no address of an outlet")
        else:
            entries |= {Entry(origin, host, path, ratings[0], row.date("date") or day) for host, path in places}
    return sorted(entries), skipped


def _by_score(row: Row) -> str:
    """CRED-1's categories name a kind of site. Its `mixed` ones score as low as its `fake` ones."""
    try:
        score = float(row.text("credibility_score").replace(",", "."))
    except ValueError as error:
        raise row.error("`credibility_score` is not a number") from error
    if not 0 <= score <= 1:
        raise row.error("`credibility_score` must be from 0 to 1")
    return "high" if score >= 0.8 else "medium" if score >= 0.5 else "low"


def _known_list(columns: set[str]) -> str | None:
    marks = {"factual_reporting": "MBFC", "credibility_score": CRED1, "wiki_url": PERENNIAL}
    return next((name for column, name in marks.items() if column in columns), None)


def _cells(row: Row, column: str) -> list[str]:
    """Wikipedia's export has JSON lists in its cells."""
    value = row.fields.get(column, [])
    try:
        value = json.loads(value) if isinstance(value, str) and value.startswith("[") else value
    except (ValueError, RecursionError) as error:
        raise row.error(f"`{column}` is not a valid list") from error
    return [str(part) for part in (value if isinstance(value, list) else [value])]


def _own_places(row: Row) -> Iterator[tuple[str, str]]:
    """The addresses that resemble the outlet's name. They were scraped from its article, other links included."""
    words = re.findall(r"[a-z0-9]+", row.text("name").lower())
    places = {place_of(url) for url in _cells(row, "urls") if "?" not in url and "#" not in url}
    places = {
        (host, path) for host, path in places if site_of(host) not in _REFERENCE_SITES or words[:1] == ["wikipedia"]
    }
    named = set()
    for host, path in places:
        label = site_of(host).partition(".")[0].replace("-", "")
        telling = [word for word in words if len(word) > 3 and word not in ("news", "daily", "online", "media")]
        if path and any(word in path and word not in label for word in telling):
            named.add((host, path))
        elif label in words or (len(label) > 3 and label in "".join(words)) or any(word in label for word in telling):
            named.add((host, ""))
    yield from named or {(host, path) for host, path in places if not path and len(places) == 1}
