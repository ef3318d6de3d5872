"""Reports that anyone with their address may read."""

import secrets
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, delete, insert, select
from sqlalchemy.exc import IntegrityError

from factlight_server.store.schema import shares


class Shared(NamedTuple):
    check_id: str
    token: str
    own_sources: bool


class Shares:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def of_check(self, check_id: str) -> Shared | None:
        return self._find(shares.c.check_id == check_id)

    def by_token(self, token: str) -> Shared | None:
        return self._find(shares.c.token == token)

    def put(self, check_id: str, *, own_sources: bool) -> Shared | None:
        """A report that is shared already keeps its address. None if the check is gone."""
        try:
            with self._engine.begin() as connection:
                token = connection.scalar(delete(shares).where(shares.c.check_id == check_id).returning(shares.c.token))
                shared = Shared(check_id, token or secrets.token_urlsafe(24), own_sources)
                connection.execute(insert(shares), shared._asdict())
        except IntegrityError:
            return self.of_check(check_id)
        return shared

    def remove(self, check_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(shares).where(shares.c.check_id == check_id))

    def _find(self, chosen: ColumnElement[bool]) -> Shared | None:
        with self._engine.connect() as connection:
            row = connection.execute(select(shares).where(chosen)).first()
        return Shared(*row) if row else None
