"""`/v1/setup`."""

from litestar import Controller, get, put
from litestar.di import NamedDependency
from msgspec.structs import replace

from factlight import Setup, SetupChanges
from factlight_server.api.access import Caller, require_operator
from factlight_server.api.checks import REFUSED, require_json_object
from factlight_server.api.library import without_address
from factlight_server.service.service import Service
from factlight_server.store.keys import Key


class SetupRoutes(Controller):
    path = "/v1/setup"
    tags = ("Server",)

    @get()
    async def get_setup(self, service: NamedDependency[Service], key: Caller) -> Setup:
        """The state of the models, where evidence comes from, and whether the caller may change that."""
        return await _setup(service, key)

    @put(before_request=require_json_object, responses=REFUSED)
    async def change_setup(self, service: NamedDependency[Service], key: Caller, data: SetupChanges) -> Setup:
        """Turns searches on or off, or stores the contact. Only the operator may, and an environment variable wins."""
        require_operator(key, to="change its setup")
        await service.choices.change(data)
        return await _setup(service, key)


async def _setup(service: Service, key: Key | None) -> Setup:
    health, downloads = await service.health(key_required=False), await service.librarian.first_downloads()
    feed, wikipedia = map(without_address, downloads) if key else downloads
    setup = await service.choices.shown(health, feed, wikipedia, is_operator=not key)
    return replace(setup, may_rule=not key or key.is_editor)
