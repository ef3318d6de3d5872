"""Rulings, shared reports and groups."""

import asyncio
from typing import Any

from litestar import Controller, Request, delete, get, post, put
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException, PermissionDeniedException
from litestar.params import FromPath, FromQuery

from factlight import Check, Group, GroupOrder, Ruling, RulingRequest, Share, ShareRequest, Split
from factlight_server.api.access import Caller, only_own_checks, unknown_check
from factlight_server.api.checks import REFUSED, UNKNOWN, require_json_object
from factlight_server.api.selection import LAST_GROUP_ID, SELECTION
from factlight_server.service.editing import rule_on
from factlight_server.service.service import Service
from factlight_server.store.keys import Key, owner_id
from factlight_server.store.listing import Selection
from factlight_server.store.shares import Shared
from factlight_server.web.shared import address_of

AnyRequest = Request[Any, Any, Any]


class RulingRoutes(Controller):
    path = "/v1/checks/{check_id:str}"
    tags = ("Desk",)
    guards = (only_own_checks,)

    @put("/ruling", before_request=require_json_object, responses=REFUSED | UNKNOWN)
    async def rule(
        self, service: NamedDependency[Service], key: Caller, check_id: FromPath[str], data: RulingRequest
    ) -> Check:
        """Sets or changes an editor's rating. It becomes the verdict, and a fact check in the library."""
        return await rule_on(check_id, data, _editor(key), service.checks, service.desk) or unknown_check()

    @delete("/ruling", status_code=200, responses=UNKNOWN)
    async def withdraw_ruling(self, service: NamedDependency[Service], key: Caller, check_id: FromPath[str]) -> Check:
        """The machine's verdict stands again."""
        return await rule_on(check_id, None, _editor(key), service.checks, service.desk) or unknown_check()

    @get("/rulings", responses=UNKNOWN)
    async def list_rulings(
        self, service: NamedDependency[Service], key: Caller, check_id: FromPath[str]
    ) -> list[Ruling]:
        """For editors: the history, the newest first. A withdrawal has no `rating`."""
        _editor(key)
        return list(await asyncio.to_thread(service.desk.history, check_id))


class ShareRoutes(Controller):
    path = "/v1/checks/{check_id:str}/share"
    tags = ("Desk",)
    guards = (only_own_checks,)

    @get(responses=UNKNOWN)
    async def get_share(self, service: NamedDependency[Service], request: AnyRequest, check_id: FromPath[str]) -> Share:
        """Where the report is shared, if it is."""
        return _shown(request, service, await asyncio.to_thread(service.shares.of_check, check_id))

    @put(before_request=require_json_object, responses=REFUSED | UNKNOWN)
    async def share(
        self, service: NamedDependency[Service], request: AnyRequest, check_id: FromPath[str], data: ShareRequest
    ) -> Share:
        """Publishes the report, read-only, at an address that cannot be guessed."""
        shared = await asyncio.to_thread(service.shares.put, check_id, own_sources=data.own_sources)
        return _shown(request, service, shared or unknown_check())

    @delete(responses=UNKNOWN)
    async def unshare(self, service: NamedDependency[Service], check_id: FromPath[str]) -> None:
        """The address stops working for good."""
        await asyncio.to_thread(service.shares.remove, check_id)


class GroupRoutes(Controller):
    path = "/v1/groups"
    tags = ("Desk",)

    @get(dependencies=SELECTION, responses=REFUSED)
    async def list_groups(
        self,
        service: NamedDependency[Service],
        selection: NamedDependency[Selection],
        order: FromQuery[GroupOrder] = "spreading",
    ) -> list[Group]:
        """Each claim or picture once. A group fits if its latest check does."""
        return await asyncio.to_thread(service.listing.groups, selection, order)

    @post("/{group_id:int}/split", status_code=200, before_request=require_json_object, responses=REFUSED | UNKNOWN)
    async def split_group(
        self, service: NamedDependency[Service], key: Caller, group_id: FromPath[int], data: Split
    ) -> Group:
        """Moves some checks to a new group, which is the answer."""
        own = Selection(owner_id(key), group=group_id)
        found = await asyncio.to_thread(service.listing.groups, own, "newest") if 0 <= group_id <= LAST_GROUP_ID else []
        if found:
            made = await service.grouping.split(own.owner, group_id, data.checks)
            for group in await asyncio.to_thread(service.listing.groups, own._replace(group=made), "newest"):
                return group
        raise NotFoundException("There is no such group.")


def _editor(key: Key | None) -> str:
    if key and not key.is_editor:
        raise PermissionDeniedException("Only an editor's key, or the person who runs this server, can rule.")
    return key.name if key else "The operator"


def _shown(request: AnyRequest, service: Service, shared: Shared | None) -> Share:
    return (
        Share(url=address_of(request, service, shared.token), own_sources=shared.own_sources)
        if shared
        else Share(url=None)
    )
