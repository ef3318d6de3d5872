"""Google's Fact Check Tools API."""

from dataclasses import dataclass

from msgspec import Struct, field

from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.claim_review import Review
from factlight_server.sources.search.gateway import Gateway
from factlight_server.sources.search.query import Query
from factlight_server.sources.search.source import MAX_RESULTS, Findings, plain, shortened
from factlight_server.text.dates import date_if_clear

_MAX_PAGES = 2


class _Publisher(Struct):
    name: str = ""


class _Review(Struct, rename="camel"):
    publisher: _Publisher = field(default_factory=_Publisher)
    url: str = ""
    title: str = ""
    review_date: str | None = None
    textual_rating: str = ""


class _Claim(Struct, rename="camel"):
    text: str = ""
    claimant: str = ""
    claim_review: list[_Review] = []


class _Reply(Struct, rename="camel"):
    claims: list[_Claim] = []
    next_page_token: str = ""


@dataclass
class FactChecks:
    gateway: Gateway
    url: str
    key: str
    name: str = "google_fact_check"

    async def search(self, query: Query, into: Findings) -> None:
        words = shortened(query.text, characters=400, words=50)
        asked = {"key": self.key, "query": words, "languageCode": query.language}
        for _ in range(_MAX_PAGES):
            reply = await self.gateway.call(_Reply, f"{self.url}/v1alpha1/claims:search", asked)
            into.documents += [
                Candidate.of_review(
                    Review(
                        plain(rated.text),
                        plain(review.textual_rating),
                        plain(review.publisher.name),
                        claimant=plain(rated.claimant),
                    ),
                    review.url,
                    plain(review.title) or None,
                    date_if_clear(review.review_date),
                    self.name,
                )
                for rated in reply.claims
                for review in rated.claim_review
                if rated.text and review.textual_rating
            ]
            if not reply.next_page_token or len(into.documents) >= MAX_RESULTS:
                return
            asked = asked | {"pageToken": reply.next_page_token}
