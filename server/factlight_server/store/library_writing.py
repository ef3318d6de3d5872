"""Puts a file's documents in place of those that it gave before, indexing only what changed."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Engine, delete, insert, select, update

from factlight_server.inputs.files.entries import LibraryEntry
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.outlets.urls import address_key
from factlight_server.store.database import lock
from factlight_server.store.library_vectors import OnProgress
from factlight_server.store.passage_index import NO_VECTOR
from factlight_server.store.revision import revise
from factlight_server.store.schema import library_appearances, library_passages, library_stills
from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.text.blocks import outline_of
from factlight_server.text.words import passages

# Given the addresses of the documents that would go, of all that are there, and of all that come. Raises to refuse.
MayRemove = Callable[[list[str], list[str], list[str]], object]
Digested = Sequence[tuple[str, LibraryEntry]]

RULINGS = "rulings:"
UNFINISHED = "unfinished:"
IS_FINISHED = ~files.c.path.startswith(UNFINISHED)

# Each batch is a transaction: a running server can write between them, and an import that is stopped goes on later.
_BATCH = 500
# Past so many passages only each document's first is to get a vector, and the rest are found by their words.
_ALL_BY_MEANING = 400


class Change(NamedTuple):
    added: int
    unchanged: int
    removed: int


def write_file(
    engine: Engine,
    path: str,
    entries: Iterable[LibraryEntry],
    on_progress: OnProgress,
    may_remove: MayRemove,
    *,
    keeps_earlier: bool,
) -> Change:
    """New documents gather under another name that no search sees, and take their place in one last transaction."""
    wanted = [(digest_of(entry), entry) for entry in entries]
    with engine.connect() as connection:
        before = _stored(connection, path)
    gone = [] if keeps_earlier else _beyond(before, wanted)
    may_remove([row.url for row in gone], [row.url for row in before], [entry.document.url for _, entry in wanted])
    # Another import of the same file may take away what this one has gathered.
    while not _put_in_place(engine, path, wanted, keeps_earlier=keeps_earlier):
        with engine.connect() as connection:
            new = _beyond(wanted, _stored(connection, path, UNFINISHED + path))
        for at in range(0, len(new), _BATCH):
            on_progress(at, len(new))
            with engine.begin() as connection:
                insert_documents(connection, _file_id(connection, UNFINISHED + path), new[at : at + _BATCH])
        on_progress(len(new), len(new))
    return Change(len(_beyond(wanted, before)), len(before) - len(gone), len(gone))


def put_document(connection: Connection, path: str, name: str, entry: LibraryEntry | None) -> None:
    """In place of the file's document of that name, which stands for its digest."""
    file_id = _file_id(connection, path)
    connection.execute(delete(documents).where(documents.c.file_id == file_id, documents.c.digest == name))
    if entry:
        insert_documents(connection, file_id, [(name, entry)])
    revise(connection)


def _put_in_place(engine: Engine, path: str, wanted: Digested, *, keeps_earlier: bool) -> bool:
    """False if some documents are not stored yet."""
    with engine.connect() as connection:
        file_id = _file_id(connection, path)
        if _beyond(wanted, stored := _stored(connection, path, UNFINISHED + path)):
            return False
        gone = [row.id for row in _beyond(stored, wanted) if not keeps_earlier]
        for at in range(0, len(gone), _BATCH):
            connection.execute(delete(documents).where(documents.c.id.in_(gone[at : at + _BATCH])))
        unfinished = select(files.c.id).where(files.c.path == UNFINISHED + path)
        moved = connection.execute(update(documents).where(documents.c.file_id.in_(unfinished)).values(file_id=file_id))
        connection.execute(delete(files).where(files.c.path == UNFINISHED + path))
        if gone or moved.rowcount:
            revise(connection)
        connection.commit()
    return True


def _stored(connection: Connection, *paths: str) -> Sequence[Any]:
    query = select(documents.c.digest, documents.c.id, documents.c.url).join(files).where(files.c.path.in_(paths))
    return connection.execute(query.order_by(documents.c.id)).all()


def _beyond(these: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    """Those that have no counterpart of the same digest. A file may hold a document twice."""
    left, found = Counter(digest for digest, *_ in others), []
    for one in these:
        left[one[0]] -= 1
        found += [one] * (left[one[0]] < 0)
    return found


def digest_of(entry: LibraryEntry) -> str:
    document = entry.document
    held = document.url, document.title, document.date, document.text, document.review, entry.stills
    return hashlib.sha256(msgspec.msgpack.encode(held)).hexdigest()[:32]


def insert_documents(connection: Connection, file_id: int | None, batch: Digested) -> None:
    parts = [(at, part) for at, (_, entry) in enumerate(batch) for part in _passages(entry.document)]
    wanted = {n for n, (at, _) in enumerate(parts) if len(parts) <= _ALL_BY_MEANING or not n or parts[n - 1][0] != at}
    rows = [_row(entry.document) | {"file_id": file_id, "digest": digest} for digest, entry in batch]
    ids = connection.scalars(insert(documents).returning(documents.c.id, sort_by_parameter_order=True), rows).all()
    entries = [(id_, entry) for id_, (_, entry) in zip(ids, batch, strict=True)]
    belongings = {
        library_passages: [
            {"document_id": ids[at], "text": part, "vector": None if n in wanted else NO_VECTOR}
            for n, (at, part) in enumerate(parts)
        ],
        library_appearances: [
            {"document_id": id_, "address": key} for id_, entry in entries for key in _addresses(entry.document)
        ],
        library_stills: [{"document_id": id_, **still._asdict()} for id_, entry in entries for still in entry.stills],
    }
    for table, new in belongings.items():
        if new:
            connection.execute(insert(table), new)


def _file_id(connection: Connection, path: str) -> int | None:
    lock(connection, f"library {path.removeprefix(UNFINISHED)}")
    # Writing first, as SQLite cannot wait for the lock in a transaction that began by reading.
    touch = update(files).where(files.c.path == path).values(path=path)
    known: int | None = connection.scalar(touch.returning(files.c.id))
    return known or connection.scalar(insert(files).values(path=path).returning(files.c.id))


def _passages(document: Candidate) -> Iterator[str]:
    """With the title, the headings and a table's header, which are often the only places that name the subject."""
    if document.review:
        yield document.matched_text
        return
    plain, blocks = outline_of(document.text)
    for kind, span, above, _ in blocks:
        context = [document.title, *(plain[slice(*one)] for one in above)]
        if kind == "header":
            header = plain[slice(*span)]
        else:
            opening = "".join(f"{line}\n" for line in (*context, header if kind == "row" else "") if line)
            yield from (opening + one for one in passages(plain[slice(*span)]))


def _addresses(document: Candidate) -> set[str]:
    appearances = document.review.appearances if document.review else ()
    # Some publishers give the fact check's own address there.
    return {key for key in map(address_key, appearances) if key and key != address_key(document.url)}


def _row(document: Candidate) -> dict[str, Any]:
    review = document.review
    return {
        "url": document.url,
        "title": document.title,
        "date": document.date and document.date.isoformat(),
        "text": document.text,
        "reviewed_claim": review and review.claim,
        "rating": review and review.rating,
        "publisher": review and review.publisher,
        "explanation": review and review.explanation,
        "claimant": review and review.claimant,
    }
