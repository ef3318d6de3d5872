"""DBpedia's lookup and Google's Knowledge Graph. Both describe an entity, and give no relations."""

from dataclasses import dataclass

from msgspec import Struct, field

from factlight import Triple
from factlight_server.sources.search.gateway import Gateway
from factlight_server.sources.search.languages import known_or_english
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import Findings, plain
from factlight_server.text.words import sentences

_MAX_NAMES = 3


def _described(origin: str, name: str, description: str, url: str) -> list[Triple]:
    opening = sentences(plain(description))[:1] if name else []
    return [Triple(subject=plain(name), relation="description", object=one, url=url, origin=origin) for one in opening]


class _Resource(Struct):
    resource: list[str] = []
    label: list[str] = []
    comment: list[str] = []


class _Resources(Struct):
    docs: list[_Resource] = []


@dataclass
class Dbpedia:
    gateway: Gateway
    url: str
    name: str = "dbpedia"

    async def search(self, query: Query, into: Findings) -> None:
        for name in query.entities[:_MAX_NAMES]:
            asked = {"query": name, "maxResults": "1", "format": "JSON_RAW"}
            for found in (await self.gateway.call(_Resources, f"{self.url}/api/search", asked)).docs[:1]:
                first = ("".join(values[:1]) for values in (found.label, found.comment, found.resource))
                into.triples += _described(self.name, *first)


class _Details(Struct, rename="camel"):
    article_body: str = ""
    url: str = ""


class _Thing(Struct, rename="camel"):
    name: str = ""
    description: str = ""
    detailed_description: _Details = field(default_factory=_Details)


class _Element(Struct):
    result: _Thing = field(default_factory=_Thing)


class _Things(Struct, rename="camel"):
    item_list_element: list[_Element] = []


@dataclass
class GoogleGraph:
    gateway: Gateway
    url: str
    key: str
    name: str = "google_graph"

    async def search(self, query: Query, into: Findings) -> None:
        for name in query.entities[:_MAX_NAMES]:
            asked = {"key": self.key, "query": name, "limit": "1", "languages": known_or_english(query.language)}
            reply = await self.gateway.call(_Things, f"{self.url}/v1/entities:search", asked)
            for thing in (element.result for element in reply.item_list_element[:1]):
                details = thing.detailed_description
                into.triples += _described(
                    self.name, thing.name, details.article_body or thing.description, details.url
                )
