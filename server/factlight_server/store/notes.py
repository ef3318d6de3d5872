"""Small facts about the installation that all its processes share, each a text under a name."""

from collections.abc import Callable

from sqlalchemy import Connection, Engine, bindparam, delete, insert, select

from factlight_server.store.database import OUTAGE, lock
from factlight_server.store.schema import notes

_VALUE = select(notes.c.value).where(notes.c.name == bindparam("name"))


class Notes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def get(self, name: str) -> str | None:
        with self._engine.connect() as connection:
            value: str | None = connection.scalar(_VALUE, {"name": name})
        return value

    def put(self, name: str, value: str) -> None:
        self.change(name, lambda _: value)

    def change(self, name: str, how: Callable[[str], str]) -> None:
        with self._engine.begin() as connection:
            change_note(connection, name, how)


class NotesDespiteOutages(Notes):
    """While the database is down or full, the process goes on with what it last knew."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._known: dict[str, str | None] = {}

    def get(self, name: str) -> str | None:
        try:
            self._known[name] = super().get(name)
        except OUTAGE:
            self._known.setdefault(name)
        return self._known[name]

    def change(self, name: str, how: Callable[[str], str]) -> None:
        def remembered(old: str) -> str:
            self._known[name] = new = how(old)
            return new

        try:
            super().change(name, remembered)
        except OUTAGE:
            remembered(self._known.get(name) or "")


def put_note(connection: Connection, name: str, value: str) -> None:
    change_note(connection, name, lambda _: value)


def change_note(connection: Connection, name: str, how: Callable[[str], str]) -> None:
    """No other process can change it between the reading and the writing."""
    lock(connection, name)
    old = connection.scalar(delete(notes).where(notes.c.name == name).returning(notes.c.value))
    connection.execute(insert(notes).values(name=name, value=how(old or "")))
