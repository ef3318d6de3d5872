"""The LLM calls and tokens of each day, shared by every process on the database."""

from contextlib import suppress
from datetime import UTC, date, datetime

from sqlalchemy import Engine, insert, select, update
from sqlalchemy.exc import IntegrityError

from factlight_server.store.schema import llm_days


class Spending:
    def __init__(self, engine: Engine, most_calls: int, most_tokens: int) -> None:
        self._engine = engine
        self._within_budget = (llm_days.c.calls < most_calls) & (llm_days.c.tokens < most_tokens)

    def begin_call(self) -> bool:
        counting = update(llm_days).where(llm_days.c.day == self._opened_day(), self._within_budget)
        with self._engine.begin() as connection:
            return connection.execute(counting.values(calls=llm_days.c.calls + 1)).rowcount > 0

    def add_tokens(self, tokens: int) -> None:
        counting = update(llm_days).where(llm_days.c.day == self._opened_day())
        with self._engine.begin() as connection:
            connection.execute(counting.values(tokens=llm_days.c.tokens + tokens))

    def today(self) -> tuple[int, int]:
        """Calls and tokens."""
        query = select(llm_days.c.calls, llm_days.c.tokens).where(llm_days.c.day == self._opened_day())
        with self._engine.connect() as connection:
            calls, tokens = connection.execute(query).one()
        return calls, tokens

    def _opened_day(self) -> date:
        day = datetime.now(UTC).date()
        with suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(insert(llm_days), {"day": day, "calls": 0, "tokens": 0})
        return day
