"""Sets and withdraws an editor's ruling: in its history, in each check that it is about, and in the library."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, Engine, insert, select

from factlight import Check, Ruling
from factlight_server.inputs.files.entries import ORIGIN, LibraryEntry
from factlight_server.inputs.likeness import Still
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.claim_review import Review
from factlight_server.store.checks import rewrite
from factlight_server.store.database import lock
from factlight_server.store.library_writing import RULINGS, put_document
from factlight_server.store.rulings import history_of, in_force, rating_words, with_ruling
from factlight_server.store.schema import check_index, checks, rulings
from factlight_server.store.webhooks import announce


class Desk:
    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self._name = name

    def history(self, check_id: str) -> Sequence[Ruling]:
        with self._engine.connect() as connection:
            return history_of(connection, _topic(connection, check_id) or "")

    def rule(self, check_id: str, ruling: Ruling, stills: tuple[Still, ...] = (), address: str = "") -> None:
        """One with no rating withdraws the last. The `stills` and the `address` are where the claim was seen."""
        with self._engine.begin() as connection:
            topic = _topic(connection, check_id)
            if not topic or not (ruling.rating or in_force(connection, topic)):
                return
            lock(connection, f"topic {topic}")
            connection.execute(insert(rulings).values(topic=topic, ruling=msgspec.json.encode(ruling)))
            put_document(connection, RULINGS, topic, self._fact_check(ruling, stills, address))
            about = select(check_index.c.check_id, check_index.c.owner).where(check_index.c.topic == topic)
            for other, owner in connection.execute(about).all():
                if stored := connection.scalar(select(checks.c.result).where(checks.c.id == other)):
                    _apply(connection, owner, msgspec.json.decode(stored, type=Check), ruling)

    def _fact_check(self, ruling: Ruling, stills: tuple[Still, ...], address: str) -> LibraryEntry | None:
        if not ruling.rating:
            return None
        explanation = f"{ruling.note} Sources: {' '.join(ruling.sources)}" if ruling.sources else ruling.note
        seen_at = (address,) if address else ()
        review = Review(ruling.claim, rating_words(ruling.rating), self._name, explanation.strip(), "", seen_at)
        return LibraryEntry(Candidate.of_review(review, "", None, ruling.ruled_at.date(), ORIGIN), stills)


def _topic(connection: Connection, check_id: str) -> str | None:
    topic: str | None = connection.scalar(select(check_index.c.topic).where(check_index.c.check_id == check_id))
    return topic


def _apply(connection: Connection, owner: str, before: Check, ruling: Ruling) -> None:
    rewrite(connection, after := with_ruling(before, ruling))
    announce(connection, owner, "ruling.changed", after)
    if after.verdict != before.verdict:
        announce(connection, owner, "verdict.changed", msgspec.structs.replace(after, changed_from=before.verdict))
