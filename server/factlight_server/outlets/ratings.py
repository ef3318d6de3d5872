"""Looks an outlet up in the starter list."""

import hashlib
import tomllib
from importlib.resources import files

from factlight import Source
from factlight_server.outlets.urls import host_of, names_for

_LIST = (files(__package__) / "starter.toml").read_text(encoding="utf-8")
_CLASS_OF = {name: rated for rated, names in tomllib.loads(_LIST).items() for name in names}
_ORIGIN = "Factlight's starter list (model-labelled)"

RATINGS_VERSION = hashlib.sha256(_LIST.encode()).hexdigest()[:8]


def source_of(url: str) -> Source | None:
    if not (host := host_of(url)):
        return None
    for name in names_for(url):
        if rated := _CLASS_OF.get(name):
            satire = rated == "satire"
            return Source(domain=host, rating="low" if satire else rated, satire=satire, origin=_ORIGIN)
    return Source(domain=host)
