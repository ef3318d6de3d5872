"""What the server answers about its library."""

from datetime import date as Date
from datetime import datetime

from msgspec import Struct


class LibraryFile(Struct, frozen=True, kw_only=True):
    """A file or a feed that was added."""

    id: int
    name: str
    documents: int
    fact_checks: int
    # Of a Kiwix file: what it is a copy of and from when, or why it cannot be read.
    credit: str | None = None
    problem: str | None = None


class Feed(Struct, frozen=True, kw_only=True):
    """A feed of fact checks, or the download of a copy of Wikipedia.

    `state` is `offered`, `waiting`, `downloading`, `checking`, `indexing`, `current` or `failed`.
    """

    url: str
    state: str
    # How far the download or the indexing is, from 0 to 1.
    progress: float | None = None
    # Why it failed, or how it was read.
    detail: str | None = None
    updated_at: datetime | None = None
    # These are known only of the feeds that Factlight offers.
    name: str | None = None
    credit: str | None = None
    download_mb: int | None = None


class WikipediaSize(Struct, frozen=True, kw_only=True):
    """A kind of copy. `most_mb` is its size in English, which is the largest."""

    name: str
    about: str
    most_mb: int


class Library(Struct, frozen=True, kw_only=True):
    files: list[LibraryFile]
    feeds: list[Feed]
    # Fact-checkers' own feeds that have not been taken.
    offers: list[Feed] = []


class LibraryImport(Struct, frozen=True, kw_only=True):
    """What adding a file did. `columns` has what each was taken for, or null; `notes` says it all in words."""

    name: str
    added: int
    unchanged: int
    removed: int
    columns: dict[str, str | None] = {}
    ratings_not_understood: int = 0
    notes: list[str] = []


class LibraryHit(Struct, frozen=True, kw_only=True):
    """A document that a search found, and the passage in it that matched."""

    url: str
    title: str | None = None
    date: Date | None = None
    passage: str
    # Of a fact check.
    claim: str | None = None
    rating: str | None = None
    publisher: str | None = None
