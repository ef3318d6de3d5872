"""What a file gives to the library, and the account of how it was read."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from factlight_server.inputs.likeness import Still
from factlight_server.models.wording.ratings import meaning_of
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.claim_review import Review

ORIGIN = "library"
_EXAMPLES = 5
_EXAMPLE_CHARS = 40


@dataclass(frozen=True, slots=True)
class LibraryEntry:
    """A document, with its picture or the frames of its video if it has any."""

    document: Candidate
    stills: tuple[Still, ...] = ()


@dataclass
class Account:
    # A table's columns, and what each was taken for. None if it was not used.
    columns: dict[str, str | None] = field(default_factory=dict)
    fact_checks: int = 0
    not_understood: Counter[str] = field(default_factory=Counter)
    without_claim: int = 0
    # Ratings that are not understood, beside a text that is kept as an ordinary document.
    unused_ratings: int = 0

    def fact_check(self, review: Review, url: str, title: str | None, day: date | None) -> Candidate:
        self.fact_checks += 1
        if meaning_of(review.rating) == "unknown":
            self.not_understood[review.rating] += 1
        return Candidate.of_review(review, url, title, day, ORIGIN)

    def lines(self) -> list[str]:
        lines = []
        if used := [f"`{column}` as the {role}" for column, role in self.columns.items() if role]:
            lines.append(f"Took {', '.join(used)}.")
        if unused := [f"`{column}`" for column, role in self.columns.items() if not role]:
            lines.append(f"Did not use {', '.join(unused)}.")
        if self.fact_checks:
            lines.append(f"Fact checks: {self.fact_checks}. Ratings not understood: {self.not_understood.total()}.")
        if common := self.not_understood.most_common(_EXAMPLES):
            examples = ", ".join(f'"{rating[:_EXAMPLE_CHARS]}"' if rating else "none given" for rating, _ in common)
            lines.append(f"Those are shown in the publisher's words and set no verdict, for example: {examples}.")
        if self.without_claim:
            lines.append(f"Fact checks left out because they name no claim: {self.without_claim}.")
        if self.unused_ratings:
            lines.append(f"Articles kept as documents, with a rating that was not understood: {self.unused_ratings}.")
        return lines
