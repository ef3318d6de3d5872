"""The passages' vectors. They take nearly all of an import's time, so they are made once its words can be searched."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlalchemy import Column, Engine, bindparam, func, select, update

from factlight_server.models.session import Floats
from factlight_server.store.passage_index import STORED_TYPE
from factlight_server.store.revision import revise
from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.store.schema import library_passages as passages

Embed = Callable[[Sequence[str]], Iterable[Floats]]
# Told how much is done, and of how much.
OnProgress = Callable[[int, int], object]

_BATCH = 256


def fill_vectors(
    engine: Engine, column: Column[Any], embed: Embed, seconds: float, path: str | None, on_progress: OnProgress
) -> bool:
    """For one file or all, and for so long. Whether all is done. Each batch is kept, so a later call goes on."""
    missing = select(passages.c.id, passages.c.text).where(column.is_(None))
    missing = missing.select_from(passages.join(documents).join(files)).where(files.c.path == path) if path else missing
    write = update(passages).where(passages.c.id == bindparam("passage")).values({column: bindparam("made")})
    with engine.connect() as connection:
        total = connection.scalar(select(func.count()).select_from(missing.subquery())) or 0
    deadline, last, done = time.monotonic() + seconds, 0, 0
    try:
        while done < total and time.monotonic() < deadline:
            on_progress(done, total)
            with engine.connect() as connection:
                rows = connection.execute(
                    missing.where(passages.c.id > last).order_by(passages.c.id).limit(_BATCH)
                ).all()
            if not rows:
                return True
            vectors = zip(rows, embed([row.text for row in rows]), strict=True)
            made = [{"passage": row.id, "made": vector.astype(STORED_TYPE).tobytes()} for row, vector in vectors]
            with engine.begin() as connection:
                connection.execute(write, made)
            last, done = rows[-1].id, done + len(rows)
        return done >= total
    finally:
        if done:
            with engine.begin() as connection:
                revise(connection)
