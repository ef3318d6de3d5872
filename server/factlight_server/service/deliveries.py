"""Sends the stored events to their webhooks, signed as Standard Webhooks, until each is taken."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime

import httpx
import standardwebhooks

from factlight import __version__
from factlight_server.errors import InvalidInput
from factlight_server.settings import LOOPBACK_HOSTS, Settings
from factlight_server.sources.pages.fetch import FAILURES, pinned_request, plain_cause, unshared_client
from factlight_server.store.database import OUTAGE
from factlight_server.store.webhooks import Delivery, Webhooks

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_ANSWER_SECONDS = 15
_HELD_SECONDS = 20
# Three days in all.
_PAUSES = (2, 10, 60, 300, 1800, 7200, 18_000, *[43_200] * 5)


class Deliveries:
    def __init__(self, settings: Settings, webhooks: Webhooks) -> None:
        self._settings = settings
        self._webhooks = webhooks

    async def vet(self, url: str) -> None:
        """The guard runs again at each delivery, since a name can be pointed elsewhere."""
        try:
            await self._request(url, b"", {})
        except FAILURES as error:
            raise InvalidInput(f"Events cannot be sent there: {plain_cause(error)}.") from error

    async def keep_delivering(self) -> None:
        """Each webhook has a task of its own, so that a slow receiver holds up no other."""
        busy: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                busy = {id_: task for id_, task in busy.items() if not task.done()}
                with suppress(*OUTAGE):
                    for id_ in await asyncio.to_thread(self._webhooks.due, list(busy)):
                        busy[id_] = tasks.create_task(self._deliver_all(id_))
                await asyncio.sleep(_POLL_SECONDS)

    async def _deliver_all(self, webhook_id: str) -> None:
        try:
            while delivery := await asyncio.to_thread(self._webhooks.take, webhook_id, _HELD_SECONDS):
                failure = await self._send(delivery)
                again_in = _PAUSES[delivery.tries] if failure and delivery.tries < len(_PAUSES) else None
                await asyncio.to_thread(self._webhooks.finish, delivery, failure, again_in)
                if failure and not again_in:
                    log.warning("An event was given up after three days, for webhook %s", webhook_id)
        except Exception:
            log.exception("A delivery failed, and will be tried again")

    async def _send(self, delivery: Delivery) -> str | None:
        """Why it failed, if it did. A redirect is not followed."""
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "User-Agent": f"factlight/{__version__}",
            "webhook-id": delivery.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": standardwebhooks.Webhook(delivery.secret).sign(
                delivery.id, now, delivery.body.decode()
            ),
        }
        try:
            async with asyncio.timeout(_ANSWER_SECONDS), await unshared_client() as http:
                reply = await http.send(await self._request(delivery.url, delivery.body, headers), stream=True)
                await reply.aclose()
        except FAILURES as error:
            return plain_cause(error)
        return None if reply.is_success else f"it answered {reply.status_code}"

    async def _request(self, url: str, body: bytes, headers: dict[str, str]) -> httpx.Request:
        address = httpx.URL(url)
        if self._settings.offline and address.host not in LOOPBACK_HOSTS:
            raise InvalidInput("the server is in offline mode (see FACTLIGHT_OFFLINE)")
        return await pinned_request(address, headers, body, allow_private=self._settings.fetch_private_addresses)
