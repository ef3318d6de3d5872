"""The library's passages in other languages: whether there are any, and their second, multilingual vectors."""

import time

from sqlalchemy import Engine, bindparam, func, select, update

from factlight_server.store.library_writing import Embed
from factlight_server.store.passage_index import STORED_TYPE
from factlight_server.store.revision import revise
from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.store.schema import library_passages as passages
from factlight_server.text.language import is_english

_BATCH = 256
_SAMPLE = 40
# A few short passages of any English file are taken for another language.
_FOREIGN_FROM = 0.1
_TELLING_CHARS = 25


def files_in_other_languages(engine: Engine) -> list[str]:
    """Their paths, by an even sample of each file's passages."""
    ends = select(files.c.path, files.c.id, func.min(passages.c.id), func.max(passages.c.id))
    found = []
    with engine.connect() as connection:
        for path, file_id, first, last in connection.execute(
            ends.select_from(passages.join(documents).join(files)).group_by(files.c.id)
        ).all():
            ids = range(first, last + 1, 1 + (last - first) // _SAMPLE)
            sample = (
                select(passages.c.text).join(documents).where(documents.c.file_id == file_id, passages.c.id.in_(ids))
            )
            texts = [text for text in connection.scalars(sample) if len(text.encode()) >= _TELLING_CHARS]
            if texts and sum(not is_english(text) for text in texts) >= _FOREIGN_FROM * len(texts):
                found.append(path)
    return found


def index_across(engine: Engine, embed: Embed, seconds: float) -> bool:
    """Whether all is done. Each batch is kept, so a later call goes on from there."""
    missing = select(passages.c.id, passages.c.text).where(passages.c.multilingual_vector.is_(None))
    write = update(passages).where(passages.c.id == bindparam("passage")).values(multilingual_vector=bindparam("made"))
    deadline, last = time.monotonic() + seconds, None
    try:
        while time.monotonic() < deadline:
            with engine.connect() as connection:
                rows = connection.execute(
                    missing.where(passages.c.id > (last or 0)).order_by(passages.c.id).limit(_BATCH)
                ).all()
            if not rows:
                return True
            vectors = zip(rows, embed([row.text for row in rows]), strict=True)
            made = [{"passage": row.id, "made": vector.astype(STORED_TYPE).tobytes()} for row, vector in vectors]
            with engine.begin() as connection:
                connection.execute(write, made)
            last = rows[-1].id
        return False
    finally:
        if last:
            with engine.begin() as connection:
                revise(connection)
