"""Groups of one key's checks that are about the same claim or picture."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Engine, Select, delete, insert, select, update

from factlight_server.errors import InvalidInput
from factlight_server.inputs.likeness import Still
from factlight_server.store.database import lock
from factlight_server.store.schema import check_index, claim_groups, group_samples

# Each day that passes makes a sighting count half as much towards what is spreading.
_FADE_SECONDS = 24 * 3600 / math.log(2)
_MEMBERS = check_index.c
_SAMPLES = select(group_samples.c.id, group_samples.c.words, _MEMBERS.owner).join_from(
    group_samples, check_index, group_samples.c.check_id == _MEMBERS.check_id
)


class Sample(NamedTuple):
    """What later checks are compared with: the first check of a group."""

    words: str
    vector: bytes | None
    still: Still | None
    # A digest of the fact check that it matches, or empty.
    fact_check: str


class Groups:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def ungrouped(self, most: int) -> Sequence[Any]:
        """The rows of finished checks, the oldest first."""
        waiting = select(_MEMBERS.check_id, _MEMBERS.owner, _MEMBERS.item, _MEMBERS.question, _MEMBERS.topic)
        waiting = waiting.where(_MEMBERS.group_id.is_(None), _MEMBERS.status != "running")
        return self._rows(waiting.order_by(_MEMBERS.created_at).limit(most))

    def of_same(self, row: Any) -> int | None:
        """The group of a check of the same item, or else of the same words."""
        own = (_MEMBERS.item == row.item) & (_MEMBERS.question == row.question)
        return self._newest(own) or self._newest((_MEMBERS.owner == row.owner) & (_MEMBERS.topic == row.topic))

    def of_fact_check(self, owner: str, digest: str) -> int | None:
        found = select(claim_groups.c.id).where(claim_groups.c.owner == owner, claim_groups.c.fact_check == digest)
        return next((row.id for row in self._rows(found.order_by(claim_groups.c.id).limit(1))), None)

    def of_sample(self, sample_id: int) -> int | None:
        sample = select(group_samples.c.check_id).where(group_samples.c.id == sample_id)
        return self._newest(_MEMBERS.check_id.in_(sample))

    def sample_words(self, sample_id: int) -> str:
        """Empty if its check has been deleted."""
        return next((row.words for row in self._rows(_SAMPLES.where(group_samples.c.id == sample_id))), "")

    def vectors_after(self, sample_id: int, most: int) -> Sequence[Any]:
        """The newest, in the order of their ids."""
        newer = _SAMPLES.add_columns(group_samples.c.vector).where(group_samples.c.id > sample_id)
        newer = newer.where(group_samples.c.vector.is_not(None))
        return self._rows(newer.order_by(group_samples.c.id.desc()).limit(most))[::-1]

    def stills(self, owner: str, most: int) -> list[tuple[int, Still]]:
        """The newest first, each with its sample's id."""
        pictures = _SAMPLES.add_columns(group_samples.c.jpeg, group_samples.c.features)
        pictures = pictures.where(_MEMBERS.owner == owner, group_samples.c.jpeg.is_not(None))
        rows = self._rows(pictures.order_by(group_samples.c.id.desc()).limit(most))
        return [(row.id, Still(None, row.jpeg, row.features)) for row in rows]

    def put(self, check_id: str, group_id: int | None, sample: Sample) -> None:
        """In that group, or as the first of a new one. Another process may have put it somewhere, or deleted it."""
        with self._engine.connect() as connection:
            lock(connection, "groups")
            own = update(check_index).where(_MEMBERS.check_id == check_id, _MEMBERS.group_id.is_(None))
            row = connection.execute(own.values(group_id=group_id).returning(*check_index.c)).first()
            group = connection.execute(select(claim_groups).where(claim_groups.c.id == group_id)).first()
            if row and group:
                connection.execute(update(claim_groups).where(claim_groups.c.id == group_id).values(_with(group, row)))
            elif row:
                _found(connection, row.owner, [check_id], sample)
            connection.commit()

    def split(self, owner: str, group_id: int, check_ids: Collection[str], sample: Sample) -> int:
        """The new group's id. A check's rechecks go with it."""
        own = (_MEMBERS.owner == owner) & (_MEMBERS.group_id == group_id)
        with self._engine.begin() as connection:
            lock(connection, "groups")
            members = connection.execute(select(_MEMBERS.check_id, _MEMBERS.item).where(own)).all()
            items = {item for check_id, item in members if check_id in check_ids}
            leaving = [check_id for check_id, item in members if item in items]
            if not set(check_ids) <= set(leaving) or len(leaving) == len(members):
                raise InvalidInput("A split takes some of the group's checks, and leaves it some.")
            made = _found(connection, owner, [*check_ids, *leaving], sample._replace(fact_check=""))
            recount(connection, [group_id])
        return made

    def _newest(self, chosen: ColumnElement[bool]) -> int | None:
        found = select(_MEMBERS.group_id).where(chosen, _MEMBERS.group_id.is_not(None))
        return next((row.group_id for row in self._rows(found.order_by(_MEMBERS.created_at.desc()).limit(1))), None)

    def _rows(self, query: Select[*tuple[Any, ...]]) -> Sequence[Any]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()


def recount(connection: Connection, group_ids: Collection[int]) -> None:
    """After checks have left them."""
    for group_id in group_ids:
        members = select(_MEMBERS.check_id, _MEMBERS.created_at, _MEMBERS.is_recheck).where(
            _MEMBERS.group_id == group_id
        )
        rows, chosen = connection.execute(members.order_by(_MEMBERS.created_at)).all(), claim_groups.c.id == group_id
        if not (
            times := [row.created_at for row in rows if not row.is_recheck] or [row.created_at for row in rows[:1]]
        ):
            connection.execute(delete(claim_groups).where(chosen))
            continue
        spread = float(np.logaddexp.reduce(np.array(times) / _FADE_SECONDS))
        figures = {"sightings": len(times), "first_seen": times[0], "last_seen": times[-1], "spread": spread}
        connection.execute(update(claim_groups).where(chosen).values(latest=rows[-1].check_id, **figures))


def _found(connection: Connection, owner: str, check_ids: Sequence[str], sample: Sample) -> int:
    empty = dict.fromkeys(("sightings", "first_seen", "last_seen", "spread"), 0)
    group = insert(claim_groups).values(owner=owner, fact_check=sample.fact_check, latest="", **empty)
    group_id: int = connection.execute(group.returning(claim_groups.c.id)).scalar_one()
    connection.execute(update(check_index).where(_MEMBERS.check_id.in_(set(check_ids))).values(group_id=group_id))
    picture = {"jpeg": sample.still.jpeg, "features": sample.still.features} if sample.still else {}
    connection.execute(
        insert(group_samples).values(check_id=check_ids[0], words=sample.words, vector=sample.vector, **picture)
    )
    recount(connection, [group_id])
    return group_id


def _with(group: Any, row: Any) -> dict[str, object]:
    if row.is_recheck:
        return {"latest": row.check_id}
    return {
        "latest": row.check_id if row.created_at >= group.last_seen else group.latest,
        "sightings": group.sightings + 1,
        "first_seen": min(group.first_seen, row.created_at),
        "last_seen": max(group.last_seen, row.created_at),
        "spread": float(np.logaddexp(group.spread, row.created_at / _FADE_SECONDS)),
    }
