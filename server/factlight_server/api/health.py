"""`/v1/health`."""

from litestar import get
from litestar.di import NamedDependency

from factlight import Health
from factlight_server.service import Service


@get("/v1/health", tags=["Server"])
async def get_health(service: NamedDependency[Service]) -> Health:
    """The server's version and the state of each model. Needs no key."""
    return service.health()
