"""The browser extensions that may use a server with no keys. Each makes up a secret, of which only the hash is kept."""

import hashlib

from sqlalchemy import Engine

from factlight_server.store.notes import Notes

_NOTE = "pairings"


class Pairings:
    def __init__(self, engine: Engine) -> None:
        self._notes = Notes(engine)

    def add(self, digest: str) -> None:
        self._notes.change(_NOTE, lambda old: " ".join(dict.fromkeys([*old.split(), digest])))

    def knows(self, secret: str) -> bool:
        return hashlib.sha256(secret.encode()).hexdigest() in (self._notes.get(_NOTE) or "").split()

    def clear(self) -> None:
        self._notes.put(_NOTE, "")
