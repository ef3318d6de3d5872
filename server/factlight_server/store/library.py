"""The operator's own documents, fact checks, pictures and videos."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, Select, delete, func, select

from factlight import LibraryFile
from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.files.entries import ORIGIN, LibraryEntry
from factlight_server.inputs.likeness import Original, Still, View, is_copy, views_of
from factlight_server.models.session import Floats
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.fact_checkers import fact_checker_at
from factlight_server.sources.outlets.ratings import source_of
from factlight_server.sources.outlets.urls import address_key
from factlight_server.sources.pages.claim_review import Review
from factlight_server.sources.search.query import Query
from factlight_server.store.archives import Archives
from factlight_server.store.database import is_sqlite
from factlight_server.store.erasure import delete_rows, erase_deleted
from factlight_server.store.library_languages import files_in_other_languages
from factlight_server.store.library_vectors import Embed, OnProgress, fill_vectors
from factlight_server.store.library_writing import IS_FINISHED, RULINGS, UNFINISHED, Change, MayRemove, write_file
from factlight_server.store.passage_index import PassageIndex
from factlight_server.store.ratings import Ratings
from factlight_server.store.revision import revise, revision
from factlight_server.store.schema import library_appearances, library_passages, library_stills
from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.store.still_index import StillIndex

_MAX_DOCUMENTS, _MAX_COMPARED = 20, 300
_DOCUMENTS_FOUND, _FACT_CHECKS_FOUND = 10, 4
_FEEDS = ("http://", "https://")
# Before the address of an RSS feed. Its checks are from the very site that the operator chose, so they all count.
OWN_FEED = "rss:"
_DOCUMENTS = select(documents, files.c.path).join(files).where(IS_FINISHED)


class Library:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._index = PassageIndex(engine)
        self._index_across = PassageIndex(engine, multilingual=True)
        self._foreign_files: tuple[int, list[str]] | None = None
        self._indexed_at: dict[bool, int] = {}
        self._stills = StillIndex(engine)
        self.archives = Archives(engine)
        self._rate = partial(source_of, imported=Ratings(engine).of_hosts)

    def add(
        self,
        path: str,
        entries: Iterable[LibraryEntry],
        on_progress: OnProgress = lambda *_: None,
        may_remove: MayRemove = lambda *_: None,
        *,
        keeps_earlier: bool = False,
    ) -> Change:
        return write_file(self._engine, path, entries, on_progress, may_remove, keeps_earlier=keeps_earlier)

    def unfinished(self) -> list[str]:
        """The names of files whose import was stopped, or is under way."""
        with self._engine.connect() as connection:
            return [
                one.removeprefix(UNFINISHED) for one in connection.scalars(select(files.c.path).where(~IS_FINISHED))
            ]

    def files(self) -> list[LibraryFile]:
        counts = func.count().label("documents"), func.count(documents.c.reviewed_claim).label("fact_checks")
        query = select(files.c.id, files.c.path.label("name"), *counts).join(documents)
        with self._engine.connect() as connection:
            # A ruling is taken out by withdrawing it.
            rows = connection.execute(
                query.where(IS_FINISHED, files.c.path != RULINGS).group_by(files.c.id).order_by(files.c.path)
            )
            listed = [LibraryFile(**row) for row in rows.mappings()]
        return [*listed, *self.archives.files()]

    def is_empty(self) -> bool:
        return not self._has(select(files.c.id).where(IS_FINISHED))

    def has_fact_checks(self) -> bool:
        return self._index.has_fact_checks()

    def has_pictures(self) -> bool:
        return self._has(select(library_stills.c.id))

    def has_other_languages(self, *, with_feeds: bool) -> bool:
        current = revision(self._engine)
        if self._foreign_files is None or self._foreign_files[0] != current:
            self._foreign_files = current, files_in_other_languages(self._engine)
        return any(with_feeds or not path.startswith((*_FEEDS, OWN_FEED)) for path in self._foreign_files[1])

    def index(
        self,
        embed: Embed,
        seconds: float = math.inf,
        *,
        across: bool = False,
        path: str | None = None,
        on_progress: OnProgress = lambda *_: None,
    ) -> bool:
        """Gives passages their vectors, for so long. Whether all have one now."""
        if self._indexed_at.get(across) == (current := revision(self._engine)):
            return True
        column = library_passages.c.multilingual_vector if across else library_passages.c.vector
        is_done = fill_vectors(self._engine, column, embed, seconds, path, on_progress)
        self._indexed_at |= {across: current} if is_done and not path else {}
        return is_done

    def remove(self, path: str) -> None:
        def deletion(connection: Connection) -> None:
            connection.execute(delete(files).where(files.c.path.in_([path, UNFINISHED + path])))
            revise(connection)

        delete_rows(self._engine, deletion)

    def erase_removed(self) -> bool:
        """Clears the words of removed and replaced documents from the disk. False if that has to wait."""
        if is_sqlite(self._engine):
            # Until its parts are merged, the index only marks a word as deleted.
            merge = "INSERT INTO library_search(library_search) VALUES ('optimize')"
            delete_rows(self._engine, lambda connection: connection.exec_driver_sql(merge))
        return erase_deleted(self._engine)

    def search(self, claim: str, vector: Floats, across: bool = False) -> list[Candidate]:
        """With `across`, the vector is the multilingual encoder's."""
        of_documents, of_fact_checks = (self._index_across if across else self._index).search(claim, vector)
        return [*self._holding(of_fact_checks, _FACT_CHECKS_FOUND), *self._holding(of_documents, _DOCUMENTS_FOUND)]

    def _holding(self, passages: list[int], most: int) -> list[Candidate]:
        ranks = {id_: rank for rank, id_ in enumerate(passages)}
        hits = select(library_passages.c.id, library_passages.c.document_id, library_passages.c.text)
        matched: dict[int, str] = {}
        with self._engine.connect() as connection:
            for hit in sorted(
                connection.execute(hits.where(library_passages.c.id.in_(ranks))), key=lambda h: ranks[h.id]
            ):
                matched.setdefault(hit.document_id, hit.text)
            best = list(matched)[:most]
            rows = connection.execute(_DOCUMENTS.where(documents.c.id.in_(best))).all()
        rows = sorted(rows, key=lambda row: best.index(row.id))
        return [one for row in rows if (one := self._candidate(row, matched[row.id]))]

    def articles(self, query: Query) -> tuple[list[Candidate], list[str]]:
        return self.archives.find(query)

    def holdings(self) -> list[str]:
        """What it has to search, in words."""
        has_documents = self._has(select(documents.c.id).where(documents.c.reviewed_claim.is_(None)))
        kinds = ["the library's documents"] * has_documents + ["published fact checks"] * self.has_fact_checks()
        return [*kinds, *(one.credit for one in self.archives.files() if one.credit)]

    def others_like(self, document: Candidate) -> list[Candidate]:
        """All documents of its file, if they are few enough to be compared."""
        own = select(documents.c.file_id).where(documents.c.title == document.title, documents.c.url == document.url)
        found = self._documents(documents.c.file_id.in_(own), _MAX_COMPARED + 1)
        return found if len(found) <= _MAX_COMPARED else []

    def fact_checks_like(self, text: str, vector: Floats, across: bool = False) -> list[tuple[Candidate, Floats]]:
        """Those closest in words or in meaning, each with its vector."""
        vectors = (self._index_across if across else self._index).fact_checks(text, vector)
        query = _DOCUMENTS.add_columns(library_passages.c.id.label("passage")).join_from(documents, library_passages)
        with self._engine.connect() as connection:
            rows = connection.execute(query.where(library_passages.c.id.in_(vectors)).order_by(documents.c.id)).all()
        return [(one, vectors[row.passage]) for row in rows if (one := self._candidate(row))]

    def fact_checks_naming(self, url: str) -> list[Candidate]:
        naming = select(library_appearances.c.document_id).where(library_appearances.c.address == address_key(url))
        return self._documents(documents.c.id.in_(naming))

    def originals(self, frames: Iterable[Frame]) -> list[Original]:
        """The documents whose pictures or footage these frames copy, the earliest first."""
        pairs: dict[int, list[tuple[Frame, Still]]] = {}
        for frame in frames:
            found: dict[int, Still] = {}
            for view in views_of(frame.picture):
                for id_, still in self._stills_like(view):
                    if id_ not in found and is_copy(view, still):
                        found[id_] = still
            for id_, still in found.items():
                pairs.setdefault(id_, []).append((frame, still))
        originals = [Original(one, pairs[id_]) for id_ in pairs for one in self._documents(documents.c.id == id_)]
        return sorted(originals, key=lambda one: (one.document.date or date.max, -len(one.pairs)))

    def _stills_like(self, view: View) -> list[tuple[int, Still]]:
        """The likeliest first, each with the id of its document."""
        ids = self._stills.search(view)
        with self._engine.connect() as connection:
            rows = connection.execute(select(library_stills).where(library_stills.c.id.in_(ids))).all()
        rows = sorted(rows, key=lambda row: ids.index(row.id))
        return [(row.document_id, Still(row.seconds, row.jpeg, row.features)) for row in rows]

    def _has(self, rows: Select[tuple[int]]) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(rows.limit(1)) is not None

    def _documents(self, condition: ColumnElement[bool], most: int = _MAX_DOCUMENTS) -> list[Candidate]:
        query = _DOCUMENTS.where(condition).order_by(documents.c.id).limit(most)
        with self._engine.connect() as connection:
            rows = connection.execute(query).all()
        return list(filter(None, map(self._candidate, rows)))

    def _candidate(self, row: Any, matched: str | None = None) -> Candidate | None:
        """Of a feed, only the checks of known fact-checkers, each named by its site."""
        found = _as_stored(row, matched)
        if not row.path.startswith(_FEEDS):
            return found
        name = fact_checker_at(found.url, self._rate)
        return replace(found, review=found.review._replace(publisher=name)) if found.review and name else None


def _as_stored(row: Any, matched: str | None) -> Candidate:
    text, matched = row.text, matched and matched.removeprefix(f"{row.title}\n")
    about = row.publisher or "", row.explanation or "", row.claimant or ""
    review = Review(row.reviewed_claim, row.rating, *about) if row.reviewed_claim else None
    day = row.date and date.fromisoformat(row.date)
    return Candidate(row.url, row.title, day, text, ORIGIN, review=review, matched=text if review else matched)
