"""The LLM calls and tokens of each day, in all and by key, shared by every process on the database."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Engine, insert, select, update
from sqlalchemy.exc import IntegrityError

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
        budgets = [self._today(_ALL) & (spent.c.calls < self.most_calls) & (spent.c.tokens < self.most_tokens)]
        budgets += [self._today(self.owner) & (spent.c.calls < allowed)] if self.owner else []
        with self.engine.connect() as connection:
            counting = (update(spent).where(within).values(calls=spent.c.calls + 1) for within in budgets)
            if admitted := all(connection.execute(one).rowcount for one in counting):
                connection.commit()
        return admitted

    def add_tokens(self, tokens: int) -> None:
        for row in [self._today(owner) for owner in {_ALL, self.owner}]:
            with self.engine.begin() as connection:
                connection.execute(update(spent).where(row).values(tokens=spent.c.tokens + tokens))

    def today(self) -> tuple[int, int]:
        """Calls and tokens."""
        query = select(spent.c.calls, spent.c.tokens).where(self._today(self.owner))
        with self.engine.connect() as connection:
            calls, tokens = connection.execute(query).one()
        return calls, tokens

    def _today(self, owner: str) -> ColumnElement[bool]:
        """Selects the day's row, which it makes if need be."""
        day = datetime.now(UTC).date()
        with suppress(IntegrityError), self.engine.begin() as connection:
            connection.execute(insert(spent), {"owner": owner, "day": day, "calls": 0, "tokens": 0})
        return (spent.c.owner == owner) & (spent.c.day == day)
