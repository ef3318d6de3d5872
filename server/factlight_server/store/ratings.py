"""Imported outlet ratings, and the operator's overrides."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import ColumnElement, Engine, bindparam, delete, func, insert, select

from factlight_server.sources.outlets.ratings import OVERRIDES, Entry
from factlight_server.store.revision import revise
from factlight_server.store.schema import ratings

_OF_HOSTS = select(ratings).where(ratings.c.host.in_(bindparam("hosts", expanding=True)))


class Ratings:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def of_hosts(self, hosts: Sequence[str]) -> list[Entry]:
        with self._engine.connect() as connection:
            return [Entry(*row) for row in connection.execute(_OF_HOSTS, {"hosts": list(hosts)})]

    def lists(self) -> list[tuple[str, int, date]]:
        """Each list's name, size and date."""
        query = select(ratings.c.origin, func.count(), func.max(ratings.c.date)).group_by(ratings.c.origin)
        with self._engine.connect() as connection:
            return sorted((origin, count, day) for origin, count, day in connection.execute(query))

    def replace_list(self, origin: str, entries: Sequence[Entry]) -> int:
        """Returns the number of entries that it had before."""
        return self._replace(ratings.c.origin == origin, entries)

    def override(self, host: str, path: str, entries: Sequence[Entry]) -> int:
        same_place = (ratings.c.host == host) & (ratings.c.path == path)
        return self._replace((ratings.c.origin == OVERRIDES) & same_place, entries)

    def _replace(self, old: ColumnElement[bool], entries: Sequence[Entry]) -> int:
        with self._engine.begin() as connection:
            removed = connection.execute(delete(ratings).where(old)).rowcount
            if entries:
                connection.execute(insert(ratings), [entry._asdict() for entry in entries])
            revise(connection)
        return removed
