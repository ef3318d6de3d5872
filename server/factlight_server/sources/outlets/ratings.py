"""An outlet's rating, from the starter list and any imported ones. The order of imports changes nothing."""

import hashlib
import tomllib
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from importlib.resources import files
from typing import NamedTuple

from factlight import Rating, Source
from factlight_server.sources.outlets.urls import place_of, site_of

RateOutlet = Callable[[str], Source | None]

OVERRIDES = "the operator"
STARTER = "Factlight's model-labelled starter list"


class Entry(NamedTuple):
    origin: str
    host: str
    path: str
    rating: str
    date: date


_TEXT = (files(__package__) / "starter.toml").read_text(encoding="utf-8")
_STARTER = tomllib.loads(_TEXT)
_HOSTS_OF_OTHERS = frozenset(_STARTER["hosts"])
# A list that names such a host means the whole outlet.
_EDITIONS = ("edition", "m", "amp", *(f"www{number}" for number in range(1, 10)))

RATINGS_VERSION = hashlib.sha256(_TEXT.encode()).hexdigest()[:8]
STARTER_ENTRIES = [
    Entry(STARTER, *place_of(name), rating, _STARTER["date"])
    for rating, names in _STARTER["ratings"].items()
    for name in names
]


def source_of(url: str, imported: Callable[[Sequence[str]], Iterable[Entry]] = lambda _: ()) -> Source | None:
    host, path = place_of(url)
    if not host:
        return None
    labels = host.split(".")
    hosts = [".".join(labels[start:]) for start in range(len(labels) - site_of(host).count("."))]
    entries = [*(entry for entry in STARTER_ENTRIES if entry.host in hosts), *_with_editions(hosts, imported)]
    entries = _most_specific([entry for entry in entries if _applies(entry, hosts, path)])
    entries = [entry for entry in entries if entry.origin == OVERRIDES] or entries
    ratings = [Rating(rating=entry.rating, origin=entry.origin, date=entry.date) for entry in sorted(entries)]
    said = {"low" if entry.rating == "satire" else entry.rating for entry in entries}
    # Lists with no class for satire file it under `low`, which is no disagreement.
    satire = said == {"low"} and any(entry.rating == "satire" for entry in entries)
    rating = "disputed" if len(said) > 1 else next(iter(said), "unknown")
    return Source(domain=host, rating=rating, satire=satire, ratings=list(dict.fromkeys(ratings)))


def _with_editions(hosts: list[str], imported: Callable[[Sequence[str]], Iterable[Entry]]) -> list[Entry]:
    """A list's entry for an edition stands for its site, unless the list rates the site too."""
    site = hosts[-1]
    found = list(imported([*hosts, *(f"{edition}.{site}" for edition in _EDITIONS)]))
    own = [entry for entry in found if entry.host in hosts]
    rated = {(entry.origin, entry.path) for entry in own}
    return own + [entry._replace(host=site) for entry in found if (entry.origin, entry.path) not in rated]


def _applies(entry: Entry, hosts: Sequence[str], path: str) -> bool:
    if not f"{path}/".startswith(f"{entry.path}/"):
        return False
    # A list's rating of a blog host, or of the company behind it, says nothing of a tenant's page.
    shared_host = _HOSTS_OF_OTHERS.intersection(hosts[: hosts.index(entry.host) + 1])
    return not shared_host or bool(entry.path) or entry.origin in (STARTER, OVERRIDES)


def _most_specific(entries: Sequence[Entry]) -> list[Entry]:
    """Within a list, a section's rating replaces its site's. A section rated as satire does so for every list."""

    def depth(entry: Entry) -> tuple[int, int]:
        return len(entry.path), len(entry.host)

    return [
        entry
        for entry in entries
        if not any(
            depth(other) > depth(entry)
            and (other.origin == entry.origin or (other.rating == "satire" and entry.origin != OVERRIDES))
            for other in entries
        )
    ]
