"""Published fact checks in schema.org's ClaimReview markup."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from factlight_server.text.safety import whole_characters

_MAX_DEPTH = 6
_MAX_CHARS = 1000


class Review(NamedTuple):
    claim: str
    rating: str


def claim_reviews(data: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """The ClaimReview objects in JSON-LD, where they may sit in a list, a `@graph` or a data feed."""
    if isinstance(data, dict) and "ClaimReview" in str(data.get("@type")):
        yield data
    elif isinstance(data, dict | list) and depth < _MAX_DEPTH:
        for part in data.values() if isinstance(data, dict) else data:
            yield from claim_reviews(part, depth + 1)


def review_in(markup: dict[str, Any]) -> Review | None:
    """Only a rating in words counts: publishers' numeric scales run both ways."""
    rating = markup.get("reviewRating")
    rating = rating[0] if isinstance(rating, list) and rating else rating
    parts = markup.get("claimReviewed"), rating.get("alternateName") if isinstance(rating, dict) else None
    claim, words = (" ".join(part.split())[:_MAX_CHARS] if isinstance(part, str) else "" for part in parts)
    return Review(whole_characters(claim), whole_characters(words)) if claim and words else None
