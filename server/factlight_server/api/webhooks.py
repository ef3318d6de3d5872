"""`/v1/webhooks`."""

import asyncio

from litestar import Controller, delete, get, post
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from factlight import Webhook, WebhookRequest
from factlight_server.api.access import Caller
from factlight_server.api.checks import REFUSED, UNKNOWN, require_json_object
from factlight_server.service.service import Service
from factlight_server.store.keys import owner_id


class WebhookRoutes(Controller):
    path = "/v1/webhooks"
    tags = ("Webhooks",)

    @post(before_request=require_json_object, responses=REFUSED)
    async def add_webhook(self, service: NamedDependency[Service], key: Caller, data: WebhookRequest) -> Webhook:
        """From now on, the events of this key's checks are sent there. Keep the `secret`."""
        await service.admit(key)
        await service.deliveries.vet(data.url)
        return await asyncio.to_thread(service.webhooks.add, owner_id(key), data)

    @get()
    async def list_webhooks(self, service: NamedDependency[Service], key: Caller) -> list[Webhook]:
        """This key's."""
        return await asyncio.to_thread(service.webhooks.listed, owner_id(key))

    @delete("/{webhook_id:str}", responses=UNKNOWN)
    async def remove_webhook(self, service: NamedDependency[Service], key: Caller, webhook_id: FromPath[str]) -> None:
        """With the events that still wait for it."""
        if not await asyncio.to_thread(service.webhooks.remove, owner_id(key), webhook_id):
            raise NotFoundException("There is no such webhook.")
