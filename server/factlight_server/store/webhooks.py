"""Webhooks, and the events that are owed to them. An event is stored in the transaction of the change that it tells."""

import base64
import secrets
import time
from datetime import UTC, datetime
from typing import NamedTuple, get_args

import msgspec
from sqlalchemy import Connection, Engine, bindparam, delete, func, insert, select, update

from factlight import Check, Event, Webhook, WebhookRequest
from factlight_server.errors import InvalidInput
from factlight_server.store.schema import deliveries, webhooks

_MOST_FOR_A_KEY = 10
_OF_OWNER = select(webhooks.c.id, webhooks.c.events).where(webhooks.c.owner == bindparam("owner"))
# The receiver may be an outside service, so it gets none of a private check's words.
_OF_A_PRIVATE_CHECK = ("id", "reference", "private", "status", "verdict", "confidence", "basis", "changed_from")


class Delivery(NamedTuple):
    id: str
    webhook_id: str
    url: str
    secret: str
    body: bytes
    tries: int


def announce(connection: Connection, owner: str, event: Event, check: Check) -> None:
    if wanting := [id_ for id_, events in connection.execute(_OF_OWNER, {"owner": owner}) if event in events.split()]:
        data = {name: getattr(check, name) for name in _OF_A_PRIVATE_CHECK} if check.private else check
        body = msgspec.json.encode({"type": event, "timestamp": datetime.now(UTC), "data": data})
        owed = {"check_id": check.id, "body": body, "tries": 0, "due_at": time.time()}
        connection.execute(
            insert(deliveries), [owed | {"id": secrets.token_hex(16), "webhook_id": one} for one in wanting]
        )


class Webhooks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, owner: str, asked: WebhookRequest) -> Webhook:
        if len(self.listed(owner)) >= _MOST_FOR_A_KEY:
            raise InvalidInput(f"A key may have {_MOST_FOR_A_KEY} webhooks. Remove one first.")
        secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        events = [one for one in get_args(Event) if one in asked.events or not asked.events]
        made = Webhook(id=secrets.token_hex(12), url=asked.url, events=events, secret=secret)
        with self._engine.begin() as connection:
            row = {"id": made.id, "owner": owner, "url": made.url, "secret": secret, "events": " ".join(events)}
            connection.execute(insert(webhooks), row)
        return made

    def listed(self, owner: str) -> list[Webhook]:
        waiting = select(func.count()).where(deliveries.c.webhook_id == webhooks.c.id).scalar_subquery()
        query = select(webhooks, waiting.label("waiting")).where(webhooks.c.owner == owner).order_by(webhooks.c.url)
        with self._engine.connect() as connection:
            return [
                Webhook(
                    id=one.id,
                    url=one.url,
                    events=one.events.split(),
                    waiting=one.waiting,
                    last_failure=one.last_failure,
                )
                for one in connection.execute(query)
            ]

    def remove(self, owner: str, webhook_id: str) -> bool:
        with self._engine.begin() as connection:
            own = delete(webhooks).where(webhooks.c.id == webhook_id, webhooks.c.owner == owner)
            return connection.execute(own).rowcount > 0

    def due(self, but_not: list[str]) -> list[str]:
        """The ids of the webhooks that are owed an event now."""
        owed = select(deliveries.c.webhook_id).where(deliveries.c.due_at <= time.time()).distinct()
        with self._engine.connect() as connection:
            return list(connection.scalars(owed.where(deliveries.c.webhook_id.not_in(but_not))))

    def take(self, webhook_id: str, seconds: float) -> Delivery | None:
        """Its oldest event that is due. If this process dies, that is due again after so many seconds."""
        is_due = (deliveries.c.due_at <= (now := time.time())) & (deliveries.c.webhook_id == webhook_id)
        columns = (
            deliveries.c.id,
            webhooks.c.id,
            webhooks.c.url,
            webhooks.c.secret,
            deliveries.c.body,
            deliveries.c.tries,
        )
        with self._engine.begin() as connection:
            row = connection.execute(
                select(*columns).join(webhooks).where(is_due).order_by(deliveries.c.due_at).limit(1)
            ).first()
            if row is None:
                return None
            hold = update(deliveries).where(is_due, deliveries.c.id == row[0]).values(due_at=now + seconds)
            return Delivery(*row) if connection.execute(hold).rowcount else None

    def finish(self, delivery: Delivery, failure: str | None, again_in: float | None) -> None:
        chosen = deliveries.c.id == delivery.id
        later = update(deliveries).values(tries=delivery.tries + 1, due_at=time.time() + (again_in or 0))
        with self._engine.begin() as connection:
            connection.execute((later if again_in else delete(deliveries)).where(chosen))
            connection.execute(
                update(webhooks).where(webhooks.c.id == delivery.webhook_id).values(last_failure=failure)
            )
