"""The sources that the settings turn on, each with its service's rate limit."""

import httpx

from factlight import __version__
from factlight_server.search.brave import Brave
from factlight_server.search.entity_search import Dbpedia, GoogleGraph
from factlight_server.search.fact_checks import FactChecks
from factlight_server.search.gateway import Gateway
from factlight_server.search.searxng import Searxng
from factlight_server.search.source import Source
from factlight_server.search.tavily import Tavily
from factlight_server.search.vision import Vision
from factlight_server.search.wikidata import Wikidata
from factlight_server.search.wikipedia import Wikipedia
from factlight_server.settings import Settings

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
GRAPHS = ("wikidata", "dbpedia", "google_graph")


def open_client(settings: Settings) -> httpx.AsyncClient:
    contact = f" ({settings.contact})" if settings.contact else ""
    agent = f"Factlight/{__version__}{contact} httpx/{httpx.__version__}"
    return httpx.AsyncClient(headers={"User-Agent": agent.encode("ascii", "ignore").decode()}, timeout=None)


def claim_sources(settings: Settings, http: httpx.AsyncClient) -> list[Source]:
    def limited(per_minute: int) -> Gateway:
        return Gateway(http, calls=per_minute, per_seconds=60)

    # One allowance for all of Wikimedia's sites, twenty times larger for callers who can be reached.
    wikimedia = Gateway(http, calls=200 if settings.contact else 10, per_seconds=60, in_series=True)
    known: list[Source] = [
        Wikipedia(wikimedia, settings.wikipedia_url),
        Wikidata(wikimedia, settings.wikidata_url),
        Tavily(limited(100 if settings.tavily_key else 20), settings.tavily_url, settings.tavily_key),
        Searxng(limited(60), settings.searxng_url or ""),
        Brave(Gateway(http, calls=20, per_seconds=1), settings.brave_url, settings.brave_key or ""),
        FactChecks(limited(120), settings.google_fact_check_url, settings.google_fact_check_key or ""),
        Dbpedia(limited(60), settings.dbpedia_url),
        GoogleGraph(limited(120), settings.google_graph_url, settings.google_graph_key or ""),
    ]
    return [source for source in known if source.name in settings.source_names]


def image_source(settings: Settings, http: httpx.AsyncClient) -> Vision | None:
    if "google_vision" not in settings.source_names:
        return None
    gateway = Gateway(http, calls=600, per_seconds=60)
    return Vision(gateway, settings.google_vision_url, settings.google_vision_key or "")
