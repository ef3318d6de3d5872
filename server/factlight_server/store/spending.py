"""The LLM calls and tokens of each day, in all and by key, shared by every process on the database."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, Engine, select, update
from sqlalchemy.dialects import postgresql, sqlite

from factlight_server.store.database import is_sqlite
from factlight_server.store.schema import api_keys
from factlight_server.store.schema import llm_spending as spent

_ALL = ""


@dataclass(frozen=True)
class Spending:
    engine: Engine
    most_calls: int
    most_tokens: int
    owner: str = _ALL

    def of(self, owner: str) -> "Spending":
        return replace(self, owner=owner)

    def begin_call(self) -> bool:
        allowed = select(api_keys.c.llm_calls_per_day).where(api_keys.c.id == self.owner).scalar_subquery()
        within_total = (spent.c.calls < self.most_calls) & (spent.c.tokens < self.most_tokens)
        budgets: dict[str, ColumnElement[bool]] = {_ALL: within_total}
        budgets |= {self.owner: spent.c.calls < allowed} if self.owner else {}
        with self.engine.connect() as connection:
            counting = (
                update(spent).where(_todays_row(connection, owner), within).values(calls=spent.c.calls + 1)
                for owner, within in budgets.items()
            )
            if admitted := all(connection.execute(one).rowcount for one in counting):
                connection.commit()
        return admitted

    def add_tokens(self, tokens: int) -> None:
        with self.engine.begin() as connection:
            # In the order of `begin_call`, so that the two cannot deadlock.
            for owner in dict.fromkeys((_ALL, self.owner)):
                row = _todays_row(connection, owner)
                connection.execute(update(spent).where(row).values(tokens=spent.c.tokens + tokens))

    def today(self) -> tuple[int, int]:
        """Calls and tokens."""
        query = select(spent.c.calls, spent.c.tokens).filter_by(owner=self.owner, day=datetime.now(UTC).date())
        with self.engine.connect() as connection:
            calls, tokens = connection.execute(query).first() or (0, 0)
        return calls, tokens


def _todays_row(connection: Connection, owner: str) -> ColumnElement[bool]:
    """Selects the row, which it makes if need be."""
    day, dialect = datetime.now(UTC).date(), sqlite if is_sqlite(connection) else postgresql
    connection.execute(dialect.insert(spent).values(owner=owner, day=day, calls=0, tokens=0).on_conflict_do_nothing())
    return (spent.c.owner == owner) & (spent.c.day == day)
