"""What a desk works with: groups of one claim, shared reports and webhooks."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from factlight._result import CheckSummary

Event = Literal["check.finished", "verdict.changed", "ruling.changed"]
GroupOrder = Literal["spreading", "newest"]


class Group(Struct, frozen=True, kw_only=True):
    """The checks of one claim, in any wording, or of one picture. `count` leaves out rechecks."""

    id: int
    count: int
    first_seen: datetime
    last_seen: datetime
    latest: CheckSummary
    cursor: str


class Split(Struct, frozen=True, kw_only=True):
    """The checks that are to leave their group, for one of their own."""

    checks: Annotated[list[Annotated[str, Meta(max_length=32)]], Meta(min_length=1, max_length=200)]


class ShareRequest(Struct, frozen=True, kw_only=True):
    """With `own_sources`, the report also quotes the documents that were sent, and the library's."""

    own_sources: bool = False


class Share(Struct, frozen=True, kw_only=True):
    """Anyone with the `url` can read the report. It is null if the report is not shared."""

    url: str | None
    own_sources: bool = False


class WebhookRequest(Struct, frozen=True, kw_only=True):
    """With no `events`, all are sent."""

    url: Annotated[str, Meta(max_length=2_000)]
    events: list[Event] = []


class Webhook(Struct, frozen=True, kw_only=True):
    """`secret` is given once, when it is made. `waiting` counts the events that are still to be delivered."""

    id: str
    url: str
    events: list[str]
    secret: str | None = None
    waiting: int = 0
    last_failure: str | None = None
