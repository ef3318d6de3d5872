"""`/v1/batch`."""

import asyncio

from litestar import post
from litestar.di import NamedDependency

from factlight import Batch, CheckRequest, Outcome
from factlight_server.api.access import Caller
from factlight_server.api.checks import REFUSED, require_json_object
from factlight_server.api.errors import problem_of
from factlight_server.errors import TooMany
from factlight_server.service.service import Service

# So that one batch does not stand ahead of every other caller.
_AT_ONCE = 8


@post("/v1/batch", tags=["Checks"], status_code=200, before_request=require_json_object, responses=REFUSED)
async def create_batch(service: NamedDependency[Service], key: Caller, data: Batch) -> list[Outcome]:
    """Starts each check as `POST /v1/checks` would. One that is refused keeps its place, with its problem."""
    places = asyncio.Semaphore(_AT_ONCE)

    async def outcome_of(request: CheckRequest) -> Outcome:
        try:
            async with places:
                return Outcome(check=await service.submit(request, key))
        except Exception as error:  # Even a full disk must not hide the checks that were stored.
            return Outcome(
                problem=problem_of(error)[1], retry_after=error.seconds if isinstance(error, TooMany) else None
            )

    return await asyncio.gather(*map(outcome_of, data.checks))
