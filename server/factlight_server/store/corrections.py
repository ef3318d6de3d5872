"""Readers' corrections, one for each thing that was checked."""

import time
from collections.abc import Iterator

import msgspec
from sqlalchemy import Engine, delete, insert, select
from sqlalchemy.exc import IntegrityError

from factlight import Check, Feedback
from factlight_server.inputs.subject import Subject
from factlight_server.store.database import in_pages
from factlight_server.store.schema import check_index, checks, feedback


class Corrections:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def save(self, check_id: str, correction: Feedback) -> bool:
        """Replaces any earlier correction of a check of the same thing. False if there is no such check."""
        row = {"check_id": check_id, "label": correction.label, "note": correction.note, "created_at": time.time()}
        own = check_index.alias()
        is_alike = (check_index.c.item == own.c.item) & (check_index.c.question == own.c.question)
        alike = select(check_index.c.check_id).join(own, is_alike).where(own.c.check_id == check_id)
        try:
            with self._engine.begin() as connection:
                connection.execute(delete(feedback).where(feedback.c.check_id.in_(alike)))
                connection.execute(insert(feedback), row)
        except IntegrityError:
            return False
        return True

    def reviewed_checks(self) -> Iterator[tuple[Subject, Check, str | None]]:
        """Finished checks that have a correction or a panel, oldest first, each with any reader's label."""
        query = select(checks.c.subject, checks.c.result, feedback.c.label).outerjoin(feedback)
        for row in in_pages(self._engine, query.where(checks.c.stage.is_(None)), [checks.c.created_at, checks.c.id]):
            check = msgspec.json.decode(row.result, type=Check)
            if row.label or check.panel:
                yield msgspec.json.decode(row.subject, type=Subject), check, row.label

    def training_rows(self) -> Iterator[dict[str, str]]:
        query = select(feedback, checks.c.subject).join(checks)
        for row in in_pages(self._engine, query, [feedback.c.created_at, feedback.c.check_id]):
            subject = msgspec.json.decode(row.subject, type=Subject)
            # Where the reader chose the claim, the label is that claim's and not the article's.
            about = {"kind": subject.kind, "title": subject.title, "text": subject.text}
            about = {"kind": "claim", "title": subject.claim} if subject.claim else about
            yield {"id": row.check_id, "label": row.label, **about, "url": subject.url, "note": row.note}
