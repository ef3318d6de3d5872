"""API keys. A key is shown once; only its hash is stored."""

import hashlib
import secrets
from typing import NamedTuple

from sqlalchemy import Connection, Engine, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from factlight_server.errors import InvalidInput
from factlight_server.store.erasure import delete_rows
from factlight_server.store.notes import Notes, change_note
from factlight_server.store.schema import api_keys, checks, claim_groups, webhooks

_REQUIRED = "keys_required"
_BY_DIGEST = select(api_keys).where(api_keys.c.digest == bindparam("digest"))


class Key(NamedTuple):
    id: str
    name: str
    # None once it is revoked.
    digest: str | None
    checks_per_minute: int
    llm_calls_per_day: int
    is_editor: bool = False


def owner_id(key: Key | None) -> str:
    """Checks made with no key, or with the operator's, have an empty owner."""
    return key.id if key else ""


class Keys:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, name: str, checks_per_minute: int, llm_calls_per_day: int, *, is_editor: bool = False) -> str:
        secret = f"fl_{secrets.token_urlsafe(32)}"
        key = Key(secrets.token_hex(8), name, _digest(secret), checks_per_minute, llm_calls_per_day, is_editor)
        try:
            with self._engine.begin() as connection:
                connection.execute(insert(api_keys), key._asdict())
                change_note(connection, _REQUIRED, lambda _: "yes")
        except IntegrityError as error:
            raise InvalidInput(f"There is a key named {name!r} already.") from error
        return secret

    def are_required(self) -> bool:
        """From the first key on, so that revoking or removing the last does not open the server."""
        return bool(Notes(self._engine).get(_REQUIRED))

    def stop_requiring(self) -> None:
        with self._engine.begin() as connection:
            change_note(connection, _REQUIRED, lambda _: "")
            if connection.scalar(select(api_keys.c.id).limit(1)):
                raise InvalidInput("There are still keys. Remove them first; `factlight keys list` shows them.")

    def find(self, secret: str) -> Key | None:
        with self._engine.connect() as connection:
            row = connection.execute(_BY_DIGEST, {"digest": _digest(secret)}).first()
        return Key(*row) if row else None

    def all(self) -> list[Key]:
        with self._engine.connect() as connection:
            return [Key(*row) for row in connection.execute(select(api_keys).order_by(api_keys.c.name))]

    def revoke(self, name: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(
                update(api_keys).where(api_keys.c.id == (key_id := self.id_of(name))).values(digest=None)
            )
            connection.execute(delete(webhooks).where(webhooks.c.owner == key_id))

    def set_editor(self, name: str, *, is_editor: bool) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(api_keys).where(api_keys.c.id == self.id_of(name)).values(is_editor=is_editor))

    def remove(self, name: str) -> int:
        """With its checks, whose number it returns."""
        key_id = self.id_of(name)

        def deletion(connection: Connection) -> int:
            connection.execute(delete(api_keys).where(api_keys.c.id == key_id))
            for table in (webhooks, claim_groups):
                connection.execute(delete(table).where(table.c.owner == key_id))
            return connection.execute(delete(checks).where(checks.c.owner == key_id)).rowcount

        return delete_rows(self._engine, deletion)

    def id_of(self, name: str) -> str:
        if (found := next((key.id for key in self.all() if key.name == name), None)) is None:
            raise InvalidInput(f"There is no key named {name!r}.")
        return found


def _digest(secret: str) -> str:
    """A key is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()
