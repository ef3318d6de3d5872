"""`/v1/checks`."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any, cast

import msgspec
from litestar import Controller, Request, Response, delete, get, post
from litestar.di import NamedDependency
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, QueryParameter
from litestar.response import ServerSentEvent, ServerSentEventMessage

from factlight import Check, CheckRequest, CheckSummary, Feedback, Item, Notice, Problem, Recheck
from factlight_server.api.access import Caller, only_own_checks, unknown_check
from factlight_server.api.selection import SELECTION
from factlight_server.errors import InvalidInput
from factlight_server.service.service import Service
from factlight_server.store.erasure import NOT_ERASED_YET
from factlight_server.store.keys import owner_id
from factlight_server.store.listing import Selection

REFUSED = {400: ResponseSpec(Problem, description="The request cannot be used.", generate_examples=False)}
RUNNING = {202: ResponseSpec(Check, description="Still running.", generate_examples=False)}
BUSY = {429: ResponseSpec(Problem, description="Over a rate limit, or the queue is full.", generate_examples=False)}
_ERASING = {202: ResponseSpec(Notice, description="Deleted, and not yet overwritten on disk.", generate_examples=False)}
UNKNOWN = {404: ResponseSpec(Problem, description="There is no such check.", generate_examples=False)}


async def require_json_object(request: Request[Any, Any, Any]) -> None:
    """Litestar's own messages for these faults do not name them."""
    body = await request.body()
    try:
        msgspec.json.decode(body.decode(), type=dict[str, msgspec.Raw])
    except RecursionError as error:
        raise InvalidInput("The JSON is nested too deeply.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = error if body else "it is empty"
        raise InvalidInput(f"The body must be a JSON object: {cause}.") from error


class CheckRoutes(Controller):
    path = "/v1/checks"
    tags = ("Checks",)
    guards = (only_own_checks,)

    @post(status_code=200, before_request=require_json_object, responses=RUNNING | REFUSED | BUSY)
    async def create_check(self, service: NamedDependency[Service], key: Caller, data: CheckRequest) -> Response[Check]:
        """Screens the input at once. Answers 200 if that finishes the check, else 202 while a job goes on."""
        return _started(await service.submit(data, key))

    @get(dependencies=SELECTION)
    async def list_checks(
        self, service: NamedDependency[Service], selection: NamedDependency[Selection]
    ) -> list[CheckSummary]:
        """The checks that fit, the newest first."""
        return await asyncio.to_thread(service.listing.checks, selection)

    @get("/{check_id:str}/history", responses=UNKNOWN)
    async def get_history(self, service: NamedDependency[Service], check_id: FromPath[str]) -> list[CheckSummary]:
        """The checks of the same item, this one among them, the newest first. Each has any correction."""
        return await asyncio.to_thread(service.listing.history, check_id)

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

    @delete("/{check_id:str}", responses=_ERASING | UNKNOWN)
    async def delete_check(
        self,
        service: NamedDependency[Service],
        check_id: FromPath[str],
        history: Annotated[bool, QueryParameter(description="Also delete the other checks of the same item.")] = False,
    ) -> None:
        """Stops the check's job and removes what is stored of it."""
        if not await service.retention.delete(check_id, history=history):
            unknown_check()
        if not await service.retention.erase():
            # Litestar allows a route whose usual status is 204 no other return type.
            return cast(None, Response(Notice("not_erased_yet", NOT_ERASED_YET), status_code=202))
        return None

    @get("/{check_id:str}/events", responses=BUSY | UNKNOWN, media_type="text/event-stream")
    async def check_events(
        self, service: NamedDependency[Service], check_id: FromPath[str], key: Caller
    ) -> ServerSentEvent:
        """A `check` event with the whole check, now and at each change, until it finishes or is `deleted`.

        A stream with no change for ten minutes is closed. Connect again to go on waiting.
        """
        service.watches.require_room(owner_id(key))
        return ServerSentEvent(_events(service.watches.watch(check_id, owner_id(key))))


@get("/v1/items", tags=["Checks"], dependencies=SELECTION, responses=REFUSED)
async def list_items(service: NamedDependency[Service], selection: NamedDependency[Selection]) -> list[Item]:
    """As the list of checks, with all checks of one article, claim or video as one."""
    return await asyncio.to_thread(service.listing.items, selection)


def _started(check: Check) -> Response[Check]:
    status = 202 if check.status == "running" else 200
    return Response(check, status_code=status, headers={"Location": f"/v1/checks/{check.id}"})


async def _events(states: AsyncIterator[Check | None]) -> AsyncIterator[ServerSentEventMessage]:
    sent = None
    async for check in states:
        if check is None:
            yield ServerSentEventMessage(event="deleted", data="{}")
        elif check is sent or check == sent:
            yield ServerSentEventMessage(comment="ping", data=None)
        else:
            yield ServerSentEventMessage(event="check", data=msgspec.json.encode(sent := check).decode())
