"""The unverified checks that are watched, in case the library gains what settles them."""

import time
from collections.abc import Iterator

from sqlalchemy import Engine, select, update

from factlight_server.store.database import in_pages
from factlight_server.store.listing import is_newest
from factlight_server.store.schema import check_index

_WATCHED_SECONDS = 90 * 24 * 3600


class OpenClaims:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def newest_first(self) -> Iterator[tuple[str, str]]:
        """Each check's id, and the digest of the matches for which its item was last checked again."""
        index = check_index.c
        query = select(index.check_id, index.watched).where(
            index.verdict == "uncertain",
            index.status == "done",
            index.basis.in_(("evidence", "panel")),
            index.created_at > time.time() - _WATCHED_SECONDS,
            is_newest(check_index, "item", "question"),
        )
        rows = in_pages(self._engine, query, [index.created_at, index.check_id], descending=True)
        return ((row.check_id, row.watched) for row in rows)

    def note(self, check_id: str, digest: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(check_index).where(check_index.c.check_id == check_id).values(watched=digest))
