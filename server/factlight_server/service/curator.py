"""Changes and searches the library, for the command line and the routes alike. Every call blocks."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from factlight import LibraryHit, LibraryImport
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account, LibraryEntry
from factlight_server.models.session import Floats, TextModel
from factlight_server.models.vectors import meanings
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.search import kiwix
from factlight_server.sources.search.query import foreign_query
from factlight_server.store.library import Library
from factlight_server.store.library_vectors import OnProgress
from factlight_server.store.library_writing import MayRemove
from factlight_server.text.language import language_of


class Curator:
    def __init__(self, library: Library, encoder: Callable[[], TextModel]) -> None:
        self.library = library
        self._encoder = encoder

    def add(
        self,
        file: Path,
        name: str,
        on_progress: OnProgress,
        *,
        with_files: bool,
        only_fact_checks: bool = False,
        may_remove: MayRemove = lambda *_: None,
        day: date | None = None,
        url: str = "",
    ) -> LibraryImport:
        """The file's documents take the place of those that were added under `name` before. `index` is to follow.

        `day` and `url` are for those that have none of their own, as a picture has not.
        """
        if file.suffix.lower() == kiwix.SUFFIX:
            if not with_files:
                raise InvalidInput("A Kiwix file is searched where it lies. Put it on the server, and add it there.")
            archive = self.library.archives.add(name, file.resolve())
            return LibraryImport(
                name=name, added=archive.articles, unchanged=0, removed=0, notes=[f"{archive.credit}."]
            )
        account = Account()

        def entries() -> Iterator[LibraryEntry]:
            for entry in library_entries(file, account, with_files=with_files):
                # So that a caller can stop a long reading.
                on_progress(0, 0)
                if only_fact_checks and not entry.document.review:
                    raise InvalidInput(f"{file}: holds something other than fact checks")
                own = entry.document
                yield replace(entry, document=replace(own, date=own.date or day, url=own.url or url))

        try:
            change = self.library.add(name, entries(), on_progress, may_remove)
        except InvalidInput as error:
            # An upload or a download is known by its name, not by where it was put.
            raise InvalidInput(str(error) if with_files else str(error).replace(str(file), name)) from error
        return LibraryImport(
            name=name,
            **change._asdict(),
            columns=account.columns,
            ratings_not_understood=account.not_understood.total() + account.unused_ratings,
            notes=account.lines(),
        )

    def index(self, name: str | None, on_progress: OnProgress, seconds: float = math.inf) -> bool:
        """Lets one file, or all, be searched by meaning too. Whether that is done."""
        return self.library.index(self._embed, seconds, path=name, on_progress=on_progress)

    def search(self, claim: str) -> list[LibraryHit]:
        found = [] if self.library.is_empty() else self.library.search(claim, self._embed([claim])[0])
        found += self.library.articles(foreign_query(claim, language_of(claim)))[0]
        return list(map(_hit, found))

    def _embed(self, texts: Sequence[str]) -> list[Floats]:
        return meanings(self._encoder(), texts)


def _hit(found: Candidate) -> LibraryHit:
    review = found.review
    rated = {"claim": review.claim, "rating": review.rating, "publisher": review.publisher} if review else {}
    return LibraryHit(url=found.url, title=found.title, date=found.date, passage=found.matched or "", **rated)
