"""Tells every process that the library or the ratings have changed, so that none reuses an older result."""

from sqlalchemy import Connection, Engine, select, update

from factlight_server.store.schema import revisions

_CURRENT = select(revisions.c.number)


def revision(engine: Engine) -> int:
    with engine.connect() as connection:
        return int(connection.execute(_CURRENT).scalar_one())


def revise(connection: Connection) -> None:
    connection.execute(update(revisions).values(number=revisions.c.number + 1))
