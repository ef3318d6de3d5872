"""Stored checks. A row's `stage` is the record of work still owed."""

import time

import msgspec
from sqlalchemy import Engine, delete, insert, select, update

from factlight import Check, CheckSummary
from factlight_server.store.schema import checks
from factlight_server.subject import Subject

_HOUR = 3600
# Warnings of a passing fault: asking again may give a better answer.
_FAULTS = {
    "llm_unavailable",
    "llm_bad_reply",
    "llm_busy",
    "llm_budget",
    "llm_context",
    "final_unavailable",
    "source_failed",
    "footage_not_checked",
    "speech_not_checked",
}


def reusable_until(check: Check) -> float:
    """Evidence changes, and an open question soonest."""
    if check.status == "failed" or any(warning.code in _FAULTS for warning in check.warnings):
        return 0
    if check.status == "running" or check.basis == "screen":
        lifetime = 30 * 24 * _HOUR
    else:
        lifetime = _HOUR if check.verdict == "uncertain" else 24 * _HOUR
    return check.checked_at.timestamp() + lifetime


class Checks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, fingerprint: str, subject: Subject, check: Check) -> None:
        row = {"id": check.id, "fingerprint": fingerprint, "created_at": time.time(), **_state(check)}
        with self._engine.begin() as connection:
            connection.execute(insert(checks), row | {"subject": msgspec.json.encode(subject)})

    def save(self, check: Check) -> None:
        """Does nothing if the check has been deleted meanwhile."""
        with self._engine.begin() as connection:
            connection.execute(update(checks).where(checks.c.id == check.id).values(_state(check)))

    def get(self, check_id: str) -> Check | None:
        with self._engine.connect() as connection:
            result = connection.scalar(select(checks.c.result).where(checks.c.id == check_id))
        return _decode(result) if result else None

    def subject(self, check_id: str) -> Subject | None:
        with self._engine.connect() as connection:
            stored = connection.scalar(select(checks.c.subject).where(checks.c.id == check_id))
        return msgspec.json.decode(stored, type=Subject) if stored else None

    def fingerprint(self, check_id: str) -> str | None:
        with self._engine.connect() as connection:
            found: str | None = connection.scalar(select(checks.c.fingerprint).where(checks.c.id == check_id))
        return found

    def recent(self, limit: int) -> list[CheckSummary]:
        query = select(checks.c.result).order_by(checks.c.created_at.desc()).limit(limit)
        with self._engine.connect() as connection:
            return [msgspec.json.decode(result, type=CheckSummary) for result in connection.scalars(query)]

    def reusable(self, fingerprint: str) -> Check | None:
        query = select(checks.c.result, checks.c.reusable_until).where(checks.c.fingerprint == fingerprint)
        with self._engine.connect() as connection:
            newest = connection.execute(query.order_by(checks.c.created_at.desc()).limit(1)).first()
        return _decode(newest.result) if newest and newest.reusable_until > time.time() else None

    def unfinished(self) -> list[tuple[str, str]]:
        """The id and the owed stage of each running check."""
        query = select(checks.c.id, checks.c.stage).where(checks.c.stage > "")
        with self._engine.connect() as connection:
            return [(row.id, row.stage) for row in connection.execute(query)]

    def delete(self, check_id: str) -> str | None:
        """The fingerprint of the deleted check, or None if there was none."""
        statement = delete(checks).where(checks.c.id == check_id).returning(checks.c.fingerprint)
        with self._engine.begin() as connection:
            deleted: str | None = connection.scalar(statement)
        return deleted


def _state(check: Check) -> dict[str, object]:
    return {
        "stage": check.stage,
        "result": msgspec.json.encode(check),
        "reusable_until": reusable_until(check),
    }


def _decode(result: bytes) -> Check:
    return msgspec.json.decode(result, type=Check)
