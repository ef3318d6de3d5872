"""Heartbeats, which tell a live worker's jobs from a dead one's."""

import time

from sqlalchemy import Engine, delete, insert, select

from factlight_server.store.schema import workers

DEAD_AFTER_SECONDS = 10


class Workers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def beat(self, worker_id: str) -> None:
        now = time.time()
        stale = workers.c.seen_at < now - DEAD_AFTER_SECONDS
        with self._engine.begin() as connection:
            connection.execute(delete(workers).where(stale | (workers.c.id == worker_id)))
            connection.execute(insert(workers).values(id=worker_id, seen_at=now))

    def alive(self) -> set[str]:
        with self._engine.connect() as connection:
            return set(connection.scalars(select(workers.c.id)))

    def leave(self, worker_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(workers).where(workers.c.id == worker_id))
