"""The operator's own documents, searched by full text."""

import hashlib
from collections.abc import Sequence

import msgspec
from sqlalchemy import Engine, delete, func, insert, select, text

from factlight import Document
from factlight_server.evidence.words import keywords, passages
from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.store.schema import library_passages

_MAX_QUERY_WORDS = 32
_MAX_DOCUMENTS = 20
_SEARCH = text(
    "SELECT document_id FROM"
    " (SELECT rowid, rank FROM library_search WHERE library_search MATCH :query ORDER BY rank LIMIT 100) AS hit"
    " JOIN library_passages ON library_passages.id = hit.rowid ORDER BY hit.rank"
)
_VERSION = select(func.max(files.c.id), func.count())


class Library:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, path: str, contents: Sequence[Document]) -> bool:
        """Puts a file's documents in place of those it gave before. False if nothing changed."""
        digest = hashlib.sha256(msgspec.json.encode(contents)).hexdigest()
        split = [passages(document.text) for document in contents]
        with self._engine.begin() as connection:
            if connection.scalar(select(files.c.digest).where(files.c.path == path)) == digest:
                return False
            connection.execute(delete(files).where(files.c.path == path))
            file_id = connection.scalar(insert(files).values(path=path, digest=digest).returning(files.c.id))
            ids = connection.scalars(
                insert(documents).returning(documents.c.id, sort_by_parameter_order=True),
                [{"file_id": file_id, **msgspec.structs.asdict(document)} for document in contents],
            ).all()
            connection.execute(
                insert(library_passages),
                [{"document_id": id_, "text": part} for id_, parts in zip(ids, split, strict=True) for part in parts],
            )
        return True

    def files(self) -> list[tuple[str, int]]:
        """Each added file and its number of documents."""
        query = select(files.c.path, func.count()).join(documents).group_by(files.c.path).order_by(files.c.path)
        with self._engine.connect() as connection:
            return [(path, count) for path, count in connection.execute(query)]

    def remove(self, path: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(files).where(files.c.path == path))

    def search(self, claim: str) -> list[Document]:
        # Keywords hold no quote marks, so quoting them keeps the claim from being read as query syntax.
        query = " OR ".join(f'"{word}"' for word in list(dict.fromkeys(keywords(claim)))[:_MAX_QUERY_WORDS])
        if not query:
            return []
        with self._engine.connect() as connection:
            ids = list(dict.fromkeys(connection.scalars(_SEARCH, {"query": query})))[:_MAX_DOCUMENTS]
            rows = connection.execute(select(documents).where(documents.c.id.in_(ids))).all()
        rows = sorted(rows, key=lambda row: ids.index(row.id))
        return [Document(url=row.url, title=row.title, date=row.date, text=row.text) for row in rows]

    def version(self) -> str:
        with self._engine.connect() as connection:
            return str(tuple(connection.execute(_VERSION).one()))
