"""Statements in Wikidata about the names in a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, field

from factlight import Triple
from factlight_server.sources.search.gateway import Gateway
from factlight_server.sources.search.languages import known_or_english
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import Findings
from factlight_server.sources.search.wikipedia import WikimediaReply

_MAX_NAMES = 2
_MAX_IDS = 50
_VALUES_PER_PROPERTY = 3
# Those that news most often gets wrong come first. Naming them here spares asking for their labels.
_PROPERTIES = {
    "P39": "position held",
    "P569": "date of birth",
    "P570": "date of death",
    "P19": "place of birth",
    "P27": "country of citizenship",
    "P102": "member of political party",
    "P35": "head of state",
    "P6": "head of government",
    "P36": "capital",
    "P1082": "population",
    "P571": "inception",
    "P576": "date of dissolution",
    "P17": "country",
    "P131": "location",
    "P169": "chief executive officer",
    "P112": "founder",
    "P127": "owner",
    "P159": "headquarters location",
    "P585": "date",
    "P26": "spouse",
    "P106": "occupation",
    "P108": "employer",
    "P69": "place of education",
    "P166": "award received",
    "P50": "author",
    "P31": "kind",
}


class _Match(Struct):
    id: str


class _Matches(WikimediaReply):
    search: list[_Match] = field(default_factory=list)


class _Text(Struct):
    value: str = ""


class _Value(Struct):
    value: Any = None


class _Snak(Struct):
    datavalue: _Value | None = None

    def part(self, name: str) -> Any:
        value = self.datavalue.value if self.datavalue else None
        return value.get(name) if isinstance(value, dict) else None


class _Statement(Struct):
    mainsnak: _Snak
    rank: str = "normal"
    # Here and below, PHP writes an empty mapping as a list.
    qualifiers: dict[str, list[_Snak]] | list[None] = {}


class _Entity(Struct):
    labels: dict[str, _Text] | list[None] = {}
    descriptions: dict[str, _Text] | list[None] = {}
    claims: dict[str, list[_Statement]] | list[None] = {}


class _Entities(WikimediaReply):
    entities: dict[str, _Entity] = field(default_factory=dict)


@dataclass
class Wikidata:
    gateway: Gateway
    url: str
    name: str = "wikidata"

    async def search(self, query: Query, into: Findings) -> None:
        ids, language = [], known_or_english(query.language)
        for name in query.entities[:_MAX_NAMES]:
            asked = {"action": "wbsearchentities", "format": "json", "language": language, "search": name, "limit": "1"}
            ids += [
                match.id for match in (await self.gateway.call(_Matches, f"{self.url}/w/api.php", asked)).search[:1]
            ]
        entities = await self._entities(ids, "labels|descriptions|claims")
        statements = {id_: list(_statements(entity)) for id_, entity in entities.items()}
        linked = [id_ for found in statements.values() for _, one in found if (id_ := one.mainsnak.part("id"))]
        labels = {id_: _english(entity.labels) for id_, entity in (await self._entities(linked, "labels")).items()}
        for id_, entity in entities.items():
            facts = [("description", _english(entity.descriptions))]
            facts += [(relation, _in_words(statement, labels)) for relation, statement in statements[id_]]
            url, subject = f"https://www.wikidata.org/wiki/{id_}", _english(entity.labels)
            into.triples += [
                Triple(subject=subject, relation=relation, object=value, url=url, origin=self.name)
                for relation, value in facts
                if subject and value
            ]

    async def _entities(self, ids: Sequence[str], props: str) -> dict[str, _Entity]:
        if not ids:
            return {}
        wanted = "|".join(list(dict.fromkeys(ids))[:_MAX_IDS])
        # Without the fallback, the many items that have only a `mul` label come back unnamed.
        asked = {"action": "wbgetentities", "format": "json", "languages": "en", "languagefallback": "1"}
        reply = await self.gateway.call(_Entities, f"{self.url}/w/api.php", asked | {"ids": wanted, "props": props})
        return reply.entities


def _english(texts: dict[str, _Text] | list[None]) -> str:
    return next((text.value for text in texts.values()), "") if isinstance(texts, dict) else ""


def _statements(entity: _Entity) -> Iterator[tuple[str, _Statement]]:
    claims = entity.claims if isinstance(entity.claims, dict) else {}
    for property_id, relation in _PROPERTIES.items():
        valid = [statement for statement in claims.get(property_id, []) if statement.rank != "deprecated"]
        best = [statement for statement in valid if statement.rank == "preferred"] or valid
        yield from ((relation, statement) for statement in best[-_VALUES_PER_PROPERTY:])


def _in_words(statement: _Statement, labels: dict[str, str]) -> str:
    snak = statement.mainsnak
    value = labels.get(snak.part("id")) or _day(snak) or str(snak.part("amount") or "").removeprefix("+")
    qualifiers = statement.qualifiers if isinstance(statement.qualifiers, dict) else {}
    period = [
        f"{word} {day}"
        for word, property_id in (("from", "P580"), ("until", "P582"), ("as of", "P585"))
        for qualifier in qualifiers.get(property_id, [])[:1]
        if (day := _day(qualifier))
    ]
    return f"{value} ({' '.join(period)})" if value and period else value


def _day(snak: _Snak) -> str:
    """Only as much of the date as its precision vouches for: 9 is a year, 10 a month, 11 a day."""
    written, precision = str(snak.part("time") or ""), snak.part("precision")
    if not written.startswith("+") or not isinstance(precision, int) or precision < 9:
        return ""
    return "-".join(written[1:].partition("T")[0].split("-")[: precision - 8])
