"""The query parameters that the lists of checks, items and groups share."""

from datetime import datetime
from typing import Annotated, Literal

from litestar.di import Provide
from litestar.params import FromQuery, QueryParameter

from factlight import Badge, Kind, Verdict
from factlight_server.api.access import Caller
from factlight_server.errors import InvalidInput
from factlight_server.store.keys import owner_id
from factlight_server.store.listing import Selection

LAST_GROUP_ID = 2**31 - 1


async def _selection(
    key: Caller,
    limit: Annotated[int, QueryParameter(ge=1, le=200)] = 20,
    after: Annotated[str | None, QueryParameter(description="The `cursor` of the last one on the page before.")] = None,
    q: Annotated[str, QueryParameter(max_length=200, description="Words that must all occur.")] = "",
    verdict: FromQuery[Verdict | None] = None,
    badge: Annotated[Badge | None, QueryParameter(description="The kind of badge that readers see.")] = None,
    basis: FromQuery[Literal["screen", "evidence", "panel"] | None] = None,
    kind: FromQuery[Kind | None] = None,
    status: FromQuery[Literal["running", "done", "failed"] | None] = None,
    reference: Annotated[str | None, QueryParameter(description="Your own id, as you sent it.")] = None,
    changed: Annotated[bool | None, QueryParameter(description="Whether a recheck changed the verdict.")] = None,
    group: Annotated[int | None, QueryParameter(ge=0, le=LAST_GROUP_ID)] = None,
    since: FromQuery[datetime | None] = None,
    until: FromQuery[datetime | None] = None,
) -> Selection:
    if "\0" in f"{q}{reference}":
        raise InvalidInput("A search cannot hold the character U+0000.")
    return Selection(
        owner_id(key), limit, after, q, verdict, basis, kind, status, reference, since, until, badge, changed, group
    )


SELECTION = {"selection": Provide(_selection)}
