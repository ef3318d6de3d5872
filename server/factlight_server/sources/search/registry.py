"""The sources that the settings turn on, each with its service's rate limit and the remedy for its failures."""

from typing import NamedTuple

import httpx

from factlight_server.settings import Settings
from factlight_server.sources.pages.extractor import Extractor
from factlight_server.sources.search.brave import Brave
from factlight_server.sources.search.contact import HOW_TO_GIVE_ONE
from factlight_server.sources.search.entity_search import Dbpedia, GoogleGraph
from factlight_server.sources.search.fact_checks import FactChecks
from factlight_server.sources.search.gateway import Gateway, SourceError
from factlight_server.sources.search.limits import Limit, SharedNotes
from factlight_server.sources.search.searxng import Searxng
from factlight_server.sources.search.source import Source
from factlight_server.sources.search.tavily import Tavily
from factlight_server.sources.search.vision import Vision
from factlight_server.sources.search.wikidata import Wikidata
from factlight_server.sources.search.wikipedia import Wikipedia

TITLES = {
    "wikipedia": "Wikipedia",
    "wikidata": "Wikidata",
    "tavily": "Tavily",
    "searxng": "SearXNG",
    "brave": "Brave Search",
    "google_fact_check": "Google Fact Check",
    "dbpedia": "DBpedia",
    "google_graph": "Google Knowledge Graph",
    "google_vision": "Google Cloud Vision",
}
WIKIMEDIA = ("wikipedia", "wikidata")
# `on` or `off`, once the operator has chosen.
SEARCHES_NOTE = "searches"


class Sources(NamedTuple):
    of_claims: list[Source]
    of_images: Vision | None


def open_sources(
    settings: Settings, contact: str | None, http: httpx.AsyncClient, notes: SharedNotes, extractor: Extractor
) -> Sources:
    def limited(calls: int, *account: str | None, per_seconds: float = 60) -> Gateway:
        return Gateway(http, Limit(notes, account, calls=calls, per_seconds=per_seconds))

    # One allowance for all of Wikimedia's sites, twenty times larger for callers who can be reached.
    allowance = Limit(notes, ("wikimedia", contact), calls=200 if contact else 10, per_seconds=60)
    wikimedia = Gateway(http, allowance, in_series=True)
    tavily_key, brave_key = settings.tavily_key, settings.brave_key or ""
    known: list[Source] = [
        Wikipedia(wikimedia, settings.wikipedia_url, extractor, is_sparing=not contact),
        Wikidata(wikimedia, settings.wikidata_url),
        Tavily(limited(100 if tavily_key else 20, "tavily", tavily_key), settings.tavily_url, tavily_key),
        Searxng(limited(60, settings.searxng_url), settings.searxng_url or ""),
        # Older keys allow one request a second.
        Brave(limited(1, "brave", brave_key, per_seconds=1.1), settings.brave_url, brave_key),
        FactChecks(limited(120, "fact_check"), settings.google_fact_check_url, settings.google_fact_check_key or ""),
        Dbpedia(limited(60, "dbpedia"), settings.dbpedia_url),
        GoogleGraph(limited(120, "graph"), settings.google_graph_url, settings.google_graph_key or ""),
    ]
    vision = Vision(limited(600, "vision"), settings.google_vision_url, settings.google_vision_key or "")
    chosen = settings.source_names
    return Sources([source for source in known if source.name in chosen], vision if vision.name in chosen else None)


def remedy(name: str, error: SourceError, settings: Settings, contact: str | None) -> str:
    variable, is_refused = f"FACTLIGHT_{name.upper()}", error.status in (400, 401, 403, 422, 429, 432, 433)
    if error.remedy:
        return error.remedy
    if name == "searxng" and error.status == 403:
        return "Add `json` to `search.formats` in SearXNG's settings.yml."
    if name in WIKIMEDIA and is_refused and not contact:
        return f"Wikimedia asks for a contact. {HOW_TO_GIVE_ONE}"
    if name == "tavily" and is_refused and not settings.tavily_key:
        return "Without a key Tavily has a daily cap. Get a free key, and set FACTLIGHT_TAVILY_KEY."
    if is_refused and hasattr(settings, f"{name}_key"):
        return f"Check {variable}_KEY and its allowance."
    if error.status == 429:
        return "Check again in a minute."
    return f"Check {variable}_URL and the network, or leave it out of FACTLIGHT_SOURCES."
