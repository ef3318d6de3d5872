"""`/v1/pairings`."""

import asyncio
from typing import Annotated

from litestar import Controller, delete, post
from litestar.di import NamedDependency
from msgspec import Meta, Struct

from factlight_server.api.access import Caller, require_operator
from factlight_server.api.checks import REFUSED, require_json_object
from factlight_server.service.service import Service


class Pairing(Struct):
    digest: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$", description="The SHA-256 of the extension's secret.")]


class PairingRoutes(Controller):
    path = "/v1/pairings"
    tags = ("Server",)

    @post(status_code=204, before_request=require_json_object, responses=REFUSED)
    async def pair(self, service: NamedDependency[Service], key: Caller, data: Pairing) -> None:
        """Lets a browser extension use a server that has no keys."""
        require_operator(key, to="pair an extension")
        await asyncio.to_thread(service.pairings.add, data.digest)

    @delete(responses=REFUSED)
    async def unpair_all(self, service: NamedDependency[Service], key: Caller) -> None:
        """Every extension then has to be paired again."""
        require_operator(key, to="unpair extensions")
        await asyncio.to_thread(service.pairings.clear)
