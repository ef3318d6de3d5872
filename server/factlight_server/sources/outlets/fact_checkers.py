"""Whose fact checks count in a feed. Anyone can submit to one, under any name, so only the address tells."""

import tomllib
from importlib.resources import files

from factlight_server.sources.outlets.ratings import OVERRIDES, RateOutlet

_NAMES: dict[str, str] = tomllib.loads((files(__package__) / "fact_checkers.toml").read_text(encoding="utf-8"))


def fact_checker_at(url: str, rate: RateOutlet) -> str | None:
    """Its name. The operator's own rating of a site adds it to those that are known, or takes it out."""
    if not (source := rate(url)):
        return None
    name = next((name for site, name in _NAMES.items() if f".{source.domain}".endswith(f".{site}")), None)
    if any(rating.origin == OVERRIDES for rating in source.ratings):
        return name or source.domain if source.rating == "high" else None
    return name
