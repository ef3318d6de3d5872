"""A document that may be evidence, as every source and the library give it."""

from dataclasses import dataclass, field, replace
from datetime import date as Date

from factlight import Document
from factlight_server.sources.pages.claim_review import Review

# Of a page that a search found. The caller's documents and the library's are read whole.
READ_CHARS = 60_000


@dataclass(frozen=True)
class Candidate:
    url: str
    title: str | None
    date: Date | None
    text: str
    origin: str
    # A search engine's excerpt, whose page is worth fetching.
    is_snippet: bool = False
    review: Review | None = None
    # The passage that a search by meaning found, which may share no word with the claim.
    matched: str | None = field(default=None, compare=False)
    # It holds the checked page among other text. A debunk may, so it can count against the claim, but never for it.
    is_mirror: bool = False
    # Of an article in a Kiwix file, whose `date` is that of the copy.
    credit: str | None = None

    def matching(self, passage: str) -> "Candidate":
        return replace(self, matched=passage)

    @property
    def matched_text(self) -> str:
        """The words by which a fact check is found. Its headline often names what its claim only describes."""
        assert self.review
        return f"{self.review.claim} {self.title or ''}".strip()

    @classmethod
    def of_review(cls, review: Review, url: str, title: str | None, day: Date | None, origin: str) -> "Candidate":
        return cls(url, title, day, f"Claim: {review.claim} Rating: {review.rating}", origin, review=review)

    @classmethod
    def of(cls, document: Document, origin: str) -> "Candidate":
        published = Date.fromisoformat(document.date) if document.date else None
        return cls(document.url, document.title, published, document.text, origin)
