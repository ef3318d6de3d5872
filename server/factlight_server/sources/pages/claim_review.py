"""Published fact checks in schema.org's ClaimReview markup."""

import html
from collections.abc import Iterator
from typing import Any, NamedTuple

from factlight_server.sources.outlets.urls import place_of
from factlight_server.text.safety import whole_characters

_MAX_DEPTH = 6
_MAX_CHARS = 1000
_MAX_ADDRESS_CHARS = 2000
_MAX_APPEARANCES = 50


class Review(NamedTuple):
    claim: str
    # In the publisher's words. Empty if it gave none.
    rating: str
    publisher: str = ""
    explanation: str = ""
    claimant: str = ""
    # The addresses at which the claim was seen.
    appearances: tuple[str, ...] = ()


def claim_reviews(data: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """The ClaimReview objects in JSON-LD or microdata, where they may sit in a list, a `@graph` or a data feed."""
    if isinstance(data, dict) and "ClaimReview" in str(data.get("@type")):
        yield data
    elif isinstance(data, dict | list) and depth < _MAX_DEPTH:
        for part in data.values() if isinstance(data, dict) else data:
            yield from claim_reviews(part, depth + 1)


def review_in(markup: dict[str, Any]) -> Review | None:
    """None if the markup names no claim."""
    rating, item = _first(markup.get("reviewRating")), _first(markup.get("itemReviewed"))
    claim = words_of(markup.get("claimReviewed"))
    places = [place for key in ("firstAppearance", "appearance") for place in _all(_part(item, key))]
    addresses = [address_of(place) for place in (*places, _part(item, "url"))]
    review = Review(
        claim,
        _rating(rating),
        publisher=words_of(markup.get("author")) or words_of(markup.get("publisher")),
        explanation=words_of(_part(rating, "ratingExplanation")) or words_of(markup.get("reviewBody")),
        claimant=words_of(_part(item, "author")),
        appearances=tuple(dict.fromkeys(filter(None, addresses)))[:_MAX_APPEARANCES],
    )
    return review if claim else None


def claimed_on(markup: dict[str, Any]) -> Any:
    return _part(_first(markup.get("itemReviewed")), "datePublished")


def checkers_address_in(markup: dict[str, Any]) -> str:
    """Some put their own address where the claim's belongs. It is theirs if it is on the author's site."""
    address, author = address_of(_part(_first(markup.get("itemReviewed")), "url")), address_of(markup.get("author"))
    return address if author and place_of(address)[0] == place_of(author)[0] else ""


def words_of(value: Any) -> str:
    """Any property may be a list, a thing with a name, or a text with a language."""
    value = _first(value)
    if isinstance(value, dict):
        value = _first(value.get("name") or value.get("@value"))
    text = str(value) if isinstance(value, str | int | float) else ""
    # Publishing tools escape the text for HTML even inside JSON.
    return whole_characters(" ".join(html.unescape(text[: 4 * _MAX_CHARS]).replace("\0", "").split())[:_MAX_CHARS])


def address_of(value: Any) -> str:
    value = _first(value)
    address = _first(value.get("url") or value.get("@id")) if isinstance(value, dict) else value
    fits = isinstance(address, str) and len(address) <= _MAX_ADDRESS_CHARS and "\0" not in address
    return whole_characters(address.strip()) if fits else ""


def _rating(rating: Any) -> str:
    """A number is kept to be shown, though it means nothing to us: publishers' scales run both ways."""
    in_words = words_of(_part(rating, "alternateName")) or words_of(rating)
    value, best = words_of(_part(rating, "ratingValue")), words_of(_part(rating, "bestRating"))
    return in_words or (f"{value} of {best}" if value and best else value)


def _all(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _first(value: Any) -> Any:
    return next(iter(_all(value)), None)


def _part(thing: Any, key: str) -> Any:
    return thing.get(key) if isinstance(thing, dict) else None
