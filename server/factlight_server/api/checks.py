"""`/v1/checks`."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any, NoReturn

import msgspec
from litestar import Controller, Request, Response, delete, get, post
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, QueryParameter
from litestar.response import ServerSentEvent, ServerSentEventMessage

from factlight import Check, CheckRequest, CheckSummary, Feedback, Problem, Recheck
from factlight_server.errors import InvalidInput
from factlight_server.service import Service

# Proxies and browsers drop a silent stream, and clients check their deadlines when bytes arrive.
_PING_SECONDS = 1
REFUSED = {400: ResponseSpec(Problem, description="The request cannot be used.", generate_examples=False)}
RUNNING = {202: ResponseSpec(Check, description="Still running.", generate_examples=False)}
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


def unknown_check() -> NoReturn:
    raise NotFoundException("There is no check with this id.")


class CheckRoutes(Controller):
    path = "/v1/checks"
    tags = ("Checks",)

    @post(status_code=200, before_request=require_json_object, responses=RUNNING | REFUSED)
    async def create_check(self, service: NamedDependency[Service], data: CheckRequest) -> Response[Check]:
        """Screens the input at once. Answers 200 if that finishes the check, else 202 while a job goes on."""
        return _started(await service.submit(data))

    @get()
    async def list_checks(
        self, service: NamedDependency[Service], limit: Annotated[int, QueryParameter(ge=1, le=200)] = 20
    ) -> list[CheckSummary]:
        """The newest checks."""
        return await asyncio.to_thread(service.checks.recent, limit)

    @post(
        "/{check_id:str}/recheck",
        status_code=200,
        before_request=require_json_object,
        responses=RUNNING | REFUSED | UNKNOWN,
    )
    async def recheck(
        self, service: NamedDependency[Service], check_id: FromPath[str], data: Recheck
    ) -> Response[Check]:
        """Starts a new check of the same input: afresh, to another depth, or on another claim."""
        return _started(await service.recheck(check_id, data) or unknown_check())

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
        if not await service.delete(check_id):
            unknown_check()

    @get("/{check_id:str}/events", responses=UNKNOWN, media_type="text/event-stream")
    async def check_events(self, service: NamedDependency[Service], check_id: FromPath[str]) -> ServerSentEvent:
        """A `check` event with the whole check, now and at each change, until it finishes or is `deleted`."""
        if await service.get(check_id) is None:
            unknown_check()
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
