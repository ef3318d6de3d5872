"""The operator's own documents, fact checks and pictures."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

import msgspec
from sqlalchemy import Connection, Engine, delete, func, insert, select

from factlight_server.inputs.files.documents import LibraryEntry
from factlight_server.inputs.pictures import is_same_picture
from factlight_server.models.catalog import ENCODER
from factlight_server.models.session import Floats
from factlight_server.sources.candidate import READ_CHARS, Candidate
from factlight_server.sources.pages.claim_review import Review
from factlight_server.store.database import is_sqlite
from factlight_server.store.erasure import delete_rows, erase_deleted
from factlight_server.store.passage_index import STORED_TYPE, PassageIndex
from factlight_server.store.revision import revise
from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.store.schema import library_passages
from factlight_server.text.words import passages

Embed = Callable[[Sequence[str]], Iterable[Floats]]

_MAX_DOCUMENTS = 20


class Library:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._index = PassageIndex(engine)

    def add(self, path: str, entries: Sequence[LibraryEntry], embed: Embed) -> bool:
        """Puts a file's documents in place of those it gave before. False if nothing changed."""
        rows = [_row(entry) for entry in entries]
        digest = hashlib.sha256(msgspec.json.encode((rows, ENCODER.version))).hexdigest()
        with self._engine.connect() as connection:
            if connection.scalar(select(files.c.digest).where(files.c.path == path)) == digest:
                return False
        parts = [(at, part) for at, row in enumerate(rows) for part in passages(row["reviewed_claim"] or row["text"])]
        # Before the transaction, which would otherwise keep a running server from writing for minutes.
        vectors = [vector.astype(STORED_TYPE).tobytes() for vector in embed([part for _, part in parts])]
        with self._engine.begin() as connection:
            connection.execute(delete(files).where(files.c.path == path))
            new_file = insert(files).values(path=path, digest=digest, encoder=ENCODER.version)
            file_id = connection.scalar(new_file.returning(files.c.id))
            new_documents = insert(documents).returning(documents.c.id, sort_by_parameter_order=True)
            ids = connection.scalars(new_documents, [row | {"file_id": file_id} for row in rows]).all()
            if parts:
                found = zip(parts, vectors, strict=True)
                new = [{"document_id": ids[at], "text": part, "vector": vector} for (at, part), vector in found]
                connection.execute(insert(library_passages), new)
            revise(connection)
        return True

    def files(self) -> list[tuple[str, int]]:
        """Each added file and its number of documents."""
        query = select(files.c.path, func.count()).join(documents).group_by(files.c.path).order_by(files.c.path)
        with self._engine.connect() as connection:
            return [(path, count) for path, count in connection.execute(query)]

    def is_empty(self) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(select(files.c.id).limit(1)) is None

    def remove(self, path: str) -> None:
        def deletion(connection: Connection) -> None:
            connection.execute(delete(files).where(files.c.path == path))
            revise(connection)

        delete_rows(self._engine, deletion)

    def erase_removed(self) -> bool:
        """Clears the words of removed and replaced documents from the disk. False if that has to wait."""
        if is_sqlite(self._engine):
            # Until its parts are merged, the index only marks a word as deleted.
            merge = "INSERT INTO library_search(library_search) VALUES ('optimize')"
            delete_rows(self._engine, lambda connection: connection.exec_driver_sql(merge))
        return erase_deleted(self._engine)

    def search(self, claim: str, vector: Floats) -> list[Candidate]:
        ranks = {id_: rank for rank, id_ in enumerate(self._index.search(claim, vector))}
        hits = select(library_passages.c.id, library_passages.c.document_id, library_passages.c.text)
        matched: dict[int, str] = {}
        with self._engine.connect() as connection:
            for hit in sorted(
                connection.execute(hits.where(library_passages.c.id.in_(ranks))), key=lambda h: ranks[h.id]
            ):
                matched.setdefault(hit.document_id, hit.text)
            best = list(matched)[:_MAX_DOCUMENTS]
            rows = connection.execute(select(documents).where(documents.c.id.in_(best))).all()
        return [_candidate(row, matched[row.id]) for row in sorted(rows, key=lambda row: best.index(row.id))]

    def with_picture(self, fingerprint: str) -> list[Candidate]:
        with self._engine.connect() as connection:
            known = connection.scalars(select(documents.c.picture).where(documents.c.picture > ""))
            same = {picture for picture in known if is_same_picture(picture, fingerprint)}
            return [
                _candidate(row) for row in connection.execute(select(documents).where(documents.c.picture.in_(same)))
            ]


def _row(entry: LibraryEntry) -> dict[str, Any]:
    document = entry.document
    claim, rating = document.review or (None, None)
    return {
        "url": document.url,
        "title": document.title,
        "date": document.date and document.date.isoformat(),
        "text": document.text,
        "reviewed_claim": claim,
        "rating": rating,
        "picture": entry.picture,
    }


def _candidate(row: Any, matched: str | None = None) -> Candidate:
    """Of a long document, the paragraphs around the passage that was found."""
    text = row.text
    if len(text) > READ_CHARS:
        start = max(0, text.find(matched or "") - READ_CHARS // 2)
        text = text[start : start + READ_CHARS]
    review = Review(row.reviewed_claim, row.rating) if row.rating else None
    day = row.date and date.fromisoformat(row.date)
    return Candidate(row.url, row.title, day, text, "library", review=review, matched=text if review else matched)
