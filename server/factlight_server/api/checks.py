"""`/v1/checks`."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any

import msgspec
from litestar import Controller, Request, Response, delete, get, post
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, QueryParameter
from litestar.response import ServerSentEvent, ServerSentEventMessage

from factlight import Check, CheckRequest, CheckSummary, Feedback, Problem, Recheck
from factlight_server.api.access import Caller, only_own_checks, unknown_check
from factlight_server.errors import InvalidInput
from factlight_server.service import Service
from factlight_server.store.keys import owner_id

# Proxies and browsers drop a silent stream, and clients check their deadlines when bytes arrive.
_PING_SECONDS = 1
REFUSED = {400: ResponseSpec(Problem, description="The request cannot be used.", generate_examples=False)}
RUNNING = {202: ResponseSpec(Check, description="Still running.", generate_examples=False)}
BUSY = {429: ResponseSpec(Problem, description="Over a rate limit, or the queue is full.", generate_examples=False)}
UNKNOWN = {404: ResponseSpec(Problem, description="There is no such check.", generate_examples=False)}


async def require_json_object(request: Request[Any, Any, Any]) -> None:
    """Litestar's own messages for these faults do not name them."""
    try:
        msgspec.json.decode((await request.body()).decode(), type=dict[str, msgspec.Raw])
    except RecursionError as error:
        raise InvalidInput("The JSON is nested too deeply.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = error if await request.body() else "it is empty"
        raise InvalidInput(f"The body must be a JSON object: {cause}.") from error


class CheckRoutes(Controller):
    path = "/v1/checks"
    tags = ("Checks",)
    guards = (only_own_checks,)

    @post(status_code=200, before_request=require_json_object, responses=RUNNING | REFUSED | BUSY)
    async def create_check(self, service: NamedDependency[Service], key: Caller, data: CheckRequest) -> Response[Check]:
        """Screens the input at once. Answers 200 if that finishes the check, else 202 while a job goes on."""
        return _started(await service.submit(data, key))

    @get()
    async def list_checks(
        self, service: NamedDependency[Service], key: Caller, limit: Annotated[int, QueryParameter(ge=1, le=200)] = 20
    ) -> list[CheckSummary]:
        """The newest checks."""
        return await asyncio.to_thread(service.checks.recent, owner_id(key), limit)

    @post(
        "/{check_id:str}/recheck",
        status_code=200,
        before_request=require_json_object,
        responses=RUNNING | REFUSED | BUSY | UNKNOWN,
    )
    async def recheck(
        self, service: NamedDependency[Service], check_id: FromPath[str], key: Caller, data: Recheck
    ) -> Response[Check]:
        """Starts a new check of the same input: afresh, to another depth, or on another claim."""
        return _started(await service.recheck(check_id, data, key) or unknown_check())

    @post("/{check_id:str}/feedback", status_code=204, before_request=require_json_object, responses=REFUSED | UNKNOWN)
    async def save_feedback(self, service: NamedDependency[Service], check_id: FromPath[str], data: Feedback) -> None:
        """Stores a reader's correction, in place of any earlier one. The verdict does not change."""
        if not await asyncio.to_thread(service.corrections.save, check_id, data):
            unknown_check()

    @get("/{check_id:str}", responses=UNKNOWN)
    async def get_check(self, service: NamedDependency[Service], check_id: FromPath[str]) -> Check:
        """The check as it stands."""
        return await service.get(check_id) or unknown_check()

    @delete("/{check_id:str}", responses=UNKNOWN)
    async def delete_check(self, service: NamedDependency[Service], check_id: FromPath[str]) -> None:
        """Stops the check's job and removes what is stored of it."""
        if not await service.retention.delete(check_id):
            unknown_check()

    @get("/{check_id:str}/events", responses=UNKNOWN, media_type="text/event-stream")
    async def check_events(self, service: NamedDependency[Service], check_id: FromPath[str]) -> ServerSentEvent:
        """A `check` event with the whole check, now and at each change, until it finishes or is `deleted`."""
        return ServerSentEvent(_events(service, check_id))


def _started(check: Check) -> Response[Check]:
    status = 202 if check.status == "running" else 200
    return Response(check, status_code=status, headers={"Location": f"/v1/checks/{check.id}"})


async def _events(service: Service, check_id: str) -> AsyncIterator[ServerSentEventMessage]:
    sent, sent_at = None, 0.0
    async for check in service.watch(check_id):
        if check is None:
            yield ServerSentEventMessage(event="deleted", data="{}")
        elif check != sent:
            yield ServerSentEventMessage(event="check", data=msgspec.json.encode(check).decode())
        elif time.monotonic() - sent_at > _PING_SECONDS:
            yield ServerSentEventMessage(comment="ping", data=None)
        else:
            continue
        sent, sent_at = check, time.monotonic()
