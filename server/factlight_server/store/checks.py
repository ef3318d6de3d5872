"""Stored checks. A row's `stage` is the record of work still owed."""

import time
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple, cast

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Engine, bindparam, delete, func, insert, select, update

from factlight import Check, Verdict
from factlight_server.errors import TooMany
from factlight_server.inputs.subject import Subject
from factlight_server.notices import Effect, with_effect
from factlight_server.store.database import in_pages, lock
from factlight_server.store.erasure import delete_rows
from factlight_server.store.filing import badge_of, filed_under, found_words, topic_of
from factlight_server.store.groups import recount
from factlight_server.store.listing import correction_in, of_same_item
from factlight_server.store.rulings import in_force, with_ruling
from factlight_server.store.schema import api_keys, check_index, checks, feedback
from factlight_server.store.webhooks import announce

_HOUR = 3600
_WEIGHED = ("evidence", "panel")
_QUEUE_RETRY_SECONDS = 5
_DOUBLE_CLICK_SECONDS = 1
# Built once, since that takes longer than running them.
_INSERT, _FILE = insert(checks), insert(check_index)
_BY_ID = {column.name: select(column).where(checks.c.id == bindparam("id")) for column in checks.c}
_NEWEST = (
    select(checks.c.result, checks.c.reusable_until)
    .where(checks.c.fingerprint == bindparam("fingerprint"), checks.c.id != bindparam("id"))
    .order_by(checks.c.created_at.desc())
    .limit(1)
)
_FILED_AS = select(check_index.c.owner, check_index.c.topic).where(check_index.c.check_id == bindparam("id"))
_UNFINISHED = checks.c.stage > ""
_COUNT_UNFINISHED = select(func.count()).where(_UNFINISHED)


def reusable_until(check: Check) -> float:
    """Evidence changes, and an open question soonest."""
    if check.status == "failed" or with_effect(check.warnings, Effect.NOT_REUSED):
        return 0
    if check.status == "running" or check.basis == "screen":
        lifetime = 30 * 24 * _HOUR
    else:
        lifetime = _HOUR if check.verdict == "uncertain" else 24 * _HOUR
    return check.checked_at.timestamp() + lifetime


class QueuePlace(NamedTuple):
    """What decides a job's place in its queue."""

    background: bool
    # The checks of the same key, and of the same urgency, that wait for the same stage.
    own_waiting: int


class Deleted(NamedTuple):
    id: str
    fingerprint: str
    video: str


class Checks:
    def __init__(self, engine: Engine, clock: Callable[[], float] = time.time) -> None:
        self._engine = engine
        self._clock = clock

    def add(
        self,
        fingerprint: str,
        subject: Subject,
        check: Check,
        *,
        reuse: bool,
        most_unfinished: int,
        item: str | None = None,
    ) -> Check:
        """Returns `check` with any ruling, or its twin that another process has started. A recheck names its `item`."""
        row = {"id": check.id, "fingerprint": fingerprint, "created_at": self._clock(), "owner": subject.owner}
        about = {"subject": msgspec.json.encode(subject), "background": subject.background, "video": subject.video}
        filed = filed_under(subject, check.reference) | ({"item": item} if item else {})
        topic = topic_of(subject, str(filed["item"]))
        place = {"check_id": check.id, "created_at": row["created_at"], "topic": topic, "is_recheck": bool(item)}
        with self._engine.connect() as connection:
            connection.execute(_INSERT, row | _state(check) | about)
            connection.execute(_FILE, place | filed | _outcome(check))
            wants_more = item or subject.refresh or subject.every_claim or subject.persuasion
            check = _concluded(connection, check, subject.owner, topic, ends_at_a_ruling=not wants_more)
            if check.stage:
                lock(connection, "jobs")
                if reuse and (earlier := _reusable(connection, fingerprint, check.id, self._clock())):
                    return earlier
                if not _has_room(connection, subject, most_unfinished):
                    message = "Too many checks are waiting for evidence. Try again in a moment."
                    raise TooMany(message, "queue_full", _QUEUE_RETRY_SECONDS)
            connection.commit()
        return check

    def save(self, check: Check, stage: str) -> bool:
        """False if the check has been deleted meanwhile, or another worker has finished `stage`."""
        statement = update(checks).where(checks.c.id == check.id, checks.c.stage == stage)
        with self._engine.begin() as connection:
            if not (filed_as := connection.execute(_FILED_AS, {"id": check.id}).first()):
                return False
            # Before the row, as a ruling takes them.
            lock(connection, f"topic {filed_as.topic}")
            if not connection.execute(statement.values(saves=checks.c.saves + 1, **_state(check))).rowcount:
                return False
            filed = update(check_index).where(check_index.c.check_id == check.id).values(_outcome(check))
            connection.execute(filed if check.stage else filed.values(words=check_index.c.words + found_words(check)))
            _concluded(connection, check, filed_as.owner, filed_as.topic)
        return True

    def bring_to_foreground(self, check_id: str) -> bool:
        """False if it was no background check."""
        if not self._column("background", check_id):
            return False
        with self._engine.begin() as connection:
            return (
                connection.execute(update(checks).where(checks.c.id == check_id).values(background=False)).rowcount > 0
            )

    def queue_place(self, check_id: str) -> QueuePlace:
        alike = [checks.c.owner, checks.c.stage, checks.c.background]
        with self._engine.connect() as connection:
            if not (own := connection.execute(select(*alike).where(checks.c.id == check_id, _UNFINISHED)).first()):
                return QueuePlace(False, 0)
            same = [column == value for column, value in zip(alike, own, strict=True)]
            return QueuePlace(own.background, connection.execute(select(func.count()).where(*same)).scalar_one())

    def saves(self, check_ids: Collection[str]) -> dict[str, int]:
        """How often each has changed. A deleted one is left out."""
        with self._engine.connect() as connection:
            found = connection.execute(select(checks.c.id, checks.c.saves).where(checks.c.id.in_(check_ids)))
            return {row.id: row.saves for row in found}

    def count_lost_worker(self, check_id: str, worker: str) -> int:
        """The new count, or 0 if another process has counted this worker."""
        uncounted = update(checks).where(checks.c.id == check_id, checks.c.last_lost != worker)
        statement = uncounted.values(workers_lost=checks.c.workers_lost + 1, last_lost=worker)
        with self._engine.begin() as connection:
            return connection.scalar(statement.returning(checks.c.workers_lost)) or 0

    def get(self, check_id: str) -> Check | None:
        result = self._column("result", check_id)
        return _decode(result) if result else None

    def subject(self, check_id: str) -> Subject | None:
        stored = self._column("subject", check_id)
        return msgspec.json.decode(stored, type=Subject) if stored else None

    def fingerprint(self, check_id: str) -> str | None:
        return cast(str | None, self._column("fingerprint", check_id))

    def owner(self, check_id: str) -> str | None:
        return cast(str | None, self._column("owner", check_id))

    def stage(self, check_id: str) -> str | None:
        return cast(str | None, self._column("stage", check_id))

    def item(self, check_id: str) -> str | None:
        with self._engine.connect() as connection:
            item: str | None = connection.scalar(select(check_index.c.item).where(check_index.c.check_id == check_id))
        return item

    def just_started(self, fingerprint: str, after_check: str) -> Check | None:
        """One that is newer than `after_check`, and is running or as fresh as the first half of a double click."""
        earlier = checks.alias()
        began = select(earlier.c.created_at).where(earlier.c.id == after_check).scalar_subquery()
        is_fresh = _UNFINISHED | (checks.c.created_at > self._clock() - _DOUBLE_CLICK_SECONDS)
        query = select(checks.c.result).where(
            checks.c.fingerprint == fingerprint, checks.c.created_at > began, is_fresh
        )
        with self._engine.connect() as connection:
            result = connection.scalar(query.limit(1))
        return _decode(result) if result else None

    def finished(self, owner: str | None = None, limit: int | None = None) -> Iterator[Check]:
        """The newest first, of one owner or of all."""
        query = (
            select(checks.c.result, feedback.c.label, feedback.c.note)
            .outerjoin(feedback)
            .where(checks.c.stage.is_(None))
        )
        if owner is not None:
            query = query.where(checks.c.owner == owner)
        rows = in_pages(self._engine, query, [checks.c.created_at, checks.c.id], descending=True)
        return (replace(_decode(row.result), correction=correction_in(row)) for row in islice(rows, limit))

    def reusable(self, fingerprint: str) -> Check | None:
        with self._engine.connect() as connection:
            return _reusable(connection, fingerprint, "", self._clock())

    def unfinished(self) -> list[tuple[str, str]]:
        """The id and the owed stage of each running check."""
        with self._engine.connect() as connection:
            return [
                (row.id, row.stage)
                for row in connection.execute(select(checks.c.id, checks.c.stage).where(_UNFINISHED))
            ]

    def count_unfinished(self) -> int:
        with self._engine.connect() as connection:
            return connection.execute(_COUNT_UNFINISHED).scalar_one()

    def videos_in_use(self) -> set[str]:
        """The files that a job has yet to read."""
        return self._videos(_UNFINISHED)

    def videos_of(self, owner: str) -> set[str]:
        return self._videos(checks.c.owner == owner)

    def unused(self, videos: Collection[str]) -> set[str]:
        """Those of the files that no check is about."""
        return set(videos) - self._videos(checks.c.video.in_(videos)) - {""}

    def delete(self, check_id: str, *, history: bool = False) -> list[Deleted]:
        """With `history`, every check of the same item."""
        chosen = checks.c.id == check_id
        if history:
            chosen |= checks.c.id.in_(select(check_index.c.check_id).where(of_same_item(check_id)).correlate(None))
        return self._delete(chosen)

    def delete_finished(self, before: float) -> list[Deleted]:
        return self._delete((checks.c.created_at < before) & checks.c.stage.is_(None))

    def _delete(self, chosen: ColumnElement[bool]) -> list[Deleted]:
        statement = delete(checks).where(chosen).returning(checks.c.id, checks.c.fingerprint, checks.c.video)
        grouped = select(check_index.c.group_id).join(checks).where(chosen, check_index.c.group_id.is_not(None))

        def deletion(connection: Connection) -> list[Deleted]:
            lock(connection, "groups")
            groups = set(connection.scalars(grouped))
            deleted = [Deleted(*row) for row in connection.execute(statement)]
            recount(connection, groups)
            return deleted

        return delete_rows(self._engine, deletion)

    def _videos(self, chosen: ColumnElement[bool]) -> set[str]:
        with self._engine.connect() as connection:
            return set(connection.scalars(select(checks.c.video).where(chosen, checks.c.video > "")))

    def _column(self, name: str, check_id: str) -> Any:
        with self._engine.connect() as connection:
            return connection.scalar(_BY_ID[name], {"id": check_id})


def rewrite(connection: Connection, check: Check) -> None:
    connection.execute(update(checks).where(checks.c.id == check.id).values(saves=checks.c.saves + 1, **_state(check)))
    connection.execute(update(check_index).where(check_index.c.check_id == check.id).values(_outcome(check)))


def _concluded(
    connection: Connection, check: Check, owner: str, topic: str, *, ends_at_a_ruling: bool = False
) -> Check:
    """What else goes with a check that has just been written: its ruling, a changed verdict, and its events."""
    lock(connection, f"topic {topic}")
    final = with_ruling(check, ruling := in_force(connection, topic))
    if ruling and ends_at_a_ruling:
        final = replace(final, stage=None, status="done")
    if final.status == "done" and final.basis in _WEIGHED and (earlier := _earlier_verdict(connection, check.id)):
        final = replace(final, changed_from=earlier) if earlier != final.verdict else final
    if final is not check:
        rewrite(connection, final)
    if not final.stage:
        announce(connection, owner, "check.finished", final)
    if final.changed_from:
        announce(connection, owner, "verdict.changed", final)
    return final


def _earlier_verdict(connection: Connection, check_id: str) -> Verdict | None:
    own, other = check_index.alias(), check_index.c
    is_same = (other.item == own.c.item) & (other.question == own.c.question) & (other.created_at < own.c.created_at)
    earlier = select(other.verdict).join(own, is_same).where(own.c.check_id == check_id)
    weighed = earlier.where(other.status == "done", other.basis.in_(_WEIGHED)).order_by(other.created_at.desc())
    return cast(Verdict | None, connection.scalar(weighed.limit(1)))


def _has_room(connection: Connection, subject: Subject, limit: int) -> bool:
    """A full queue still takes each key's share. A key's clicks are counted apart from its background checks."""
    if connection.execute(_COUNT_UNFINISHED).scalar_one() <= limit:
        return True
    own = _COUNT_UNFINISHED.where(checks.c.owner == subject.owner)
    counted = own if subject.background else own.where(~checks.c.background)
    # The operator is a caller too.
    callers = 1 + connection.execute(select(func.count(api_keys.c.digest))).scalar_one()
    return connection.execute(counted).scalar_one() <= max(1, limit // callers)


def _reusable(connection: Connection, fingerprint: str, but_not: str, now: float) -> Check | None:
    newest = connection.execute(_NEWEST, {"fingerprint": fingerprint, "id": but_not}).first()
    return _decode(newest.result) if newest and newest.reusable_until > now else None


def _state(check: Check) -> dict[str, object]:
    return {
        "stage": check.stage,
        "result": msgspec.json.encode(check),
        "reusable_until": reusable_until(check),
    }


def _outcome(check: Check) -> dict[str, object]:
    return {
        "status": check.status,
        "verdict": check.verdict,
        "basis": check.basis,
        "badge": badge_of(check),
        "changed": bool(check.changed_from),
    }


def _decode(result: bytes) -> Check:
    return msgspec.json.decode(result, type=Check)
