"""Lists of stored checks: searched, filtered, in pages, and grouped into items."""

import re
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Engine, FromClause, Select, exists, func, select, tuple_

from factlight import CheckSummary, Feedback, Group, GroupOrder, Item
from factlight_server.errors import InvalidInput
from factlight_server.store.filing import folded
from factlight_server.store.schema import check_index, checks, claim_groups, feedback

_LONGEST_HISTORY = 200
_EQUAL = ("verdict", "badge", "basis", "kind", "status", "reference", "changed")
_NEWEST_FIRST = (check_index.c.created_at.desc(), check_index.c.check_id.desc())
_PLACES = select(check_index.c.item, check_index.c.question, check_index.c.created_at, check_index.c.check_id)
_SUMMARIES = _PLACES.add_columns(
    check_index.c.group_id, checks.c.result, feedback.c.label, feedback.c.note
).select_from(check_index.join(checks).outerjoin(feedback))


class Selection(NamedTuple):
    """Which of an owner's checks to list."""

    owner: str
    limit: int = 20
    after: str | None = None
    q: str = ""
    verdict: str | None = None
    basis: str | None = None
    kind: str | None = None
    status: str | None = None
    reference: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    badge: str | None = None
    changed: bool | None = None
    group: int | None = None


class Listing:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def checks(self, selection: Selection) -> list[CheckSummary]:
        return list(map(_summary, self._rows(_page(_SUMMARIES.where(*_fits(check_index, selection)), selection))))

    def items(self, selection: Selection) -> list[Item]:
        """An item fits if one of its latest checks does, so a verdict that has been overturned is not found."""
        other = check_index.alias()
        fitting = exists().where(
            other.c.item == check_index.c.item, is_newest(other, "item", "question"), *_fits(other, selection)
        )
        newest = self._rows(_page(_PLACES.where(is_newest(check_index, "item"), fitting), selection))
        is_listed = check_index.c.item.in_([row.item for row in newest])
        counts = dict(
            self._rows(select(check_index.c.item, func.count()).where(is_listed).group_by(check_index.c.item))
        )
        query = _SUMMARIES.where(is_listed, is_newest(check_index, "item", "question"))
        rows = self._rows(query.order_by(check_index.c.item, check_index.c.question != "", *_NEWEST_FIRST))
        latest = {item: list(map(_summary, its)) for item, its in groupby(rows, lambda row: row.item)}
        # One may have been deleted between the readings.
        kept = (row for row in newest if row.item in latest and row.item in counts)
        return [Item(latest=latest[row.item], checks=counts[row.item], cursor=_cursor(row)) for row in kept]

    def groups(self, selection: Selection, order: GroupOrder) -> list[Group]:
        groups = claim_groups.c
        rank = groups.spread if order == "spreading" else groups.last_seen
        query = _SUMMARIES.add_columns(*groups["id", "sightings", "first_seen", "last_seen"], rank.label("rank"))
        query = query.join(claim_groups, groups.latest == check_index.c.check_id)
        query = query.where(groups.owner == selection.owner, *_fits(check_index, selection))
        if selection.after:
            after, group_id = _place_of(selection.after)
            query = query.where(tuple_(rank, groups.id) < (after, int(group_id[:9]) if group_id.isdecimal() else 0))
        return [
            Group(
                id=row.id,
                count=row.sightings,
                first_seen=datetime.fromtimestamp(row.first_seen, UTC),
                last_seen=datetime.fromtimestamp(row.last_seen, UTC),
                latest=_summary(row),
                cursor=f"{row.rank!r}_{row.id}",
            )
            for row in self._rows(query.order_by(rank.desc(), groups.id.desc()).limit(selection.limit))
        ]

    def history(self, check_id: str) -> list[CheckSummary]:
        query = _SUMMARIES.where(of_same_item(check_id)).order_by(*_NEWEST_FIRST).limit(_LONGEST_HISTORY)
        return list(map(_summary, self._rows(query)))

    def _rows(self, query: Select[*tuple[Any, ...]]) -> list[Any]:
        with self._engine.connect() as connection:
            return list(connection.execute(query))


def of_same_item(check_id: str) -> ColumnElement[bool]:
    own = check_index.alias()
    return check_index.c.item == select(own.c.item).where(own.c.check_id == check_id).scalar_subquery()


def _fits(index: FromClause, selection: Selection) -> list[ColumnElement[bool]]:
    # Folding can make hundreds of words of a few signs, and a database limits the depth of a condition.
    words = set(folded(selection.q).split())
    return [
        *(index.c[name] == value for name in _EQUAL if (value := getattr(selection, name)) is not None),
        *(index.c.words.contains(word, autoescape=True) for word in sorted(words)),
        *([index.c.group_id == selection.group] if selection.group is not None else []),
        *([index.c.created_at >= _seconds(selection.since)] if selection.since else []),
        *([index.c.created_at < _seconds(selection.until)] if selection.until else []),
    ]


def is_newest(index: FromClause, *shared: str) -> ColumnElement[bool]:
    later = check_index.alias()
    return ~exists().where(*(later.c[name] == index.c[name] for name in shared), _place(later) > _place(index))


def _page(query: Select[*tuple[Any, ...]], selection: Selection) -> Select[*tuple[Any, ...]]:
    page = query.where(check_index.c.owner == selection.owner).order_by(*_NEWEST_FIRST).limit(selection.limit)
    return page.where(_place(check_index) < _place_of(selection.after)) if selection.after else page


def _place(index: FromClause) -> ColumnElement[Any]:
    return tuple_(index.c.created_at, index.c.check_id)


def _cursor(row: Any) -> str:
    """It holds the place itself, so that paging goes on though that check is deleted."""
    return f"{row.created_at!r}_{row.check_id}"


def _place_of(cursor: str) -> tuple[float, str]:
    if not (parts := re.fullmatch(r"(\d{1,12}\.\d{1,20})_(\w{1,32})", cursor, re.ASCII)):
        raise InvalidInput("`after` must be the `cursor` of a listed check, item or group.")
    return float(parts[1]), parts[2]


def _seconds(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def correction_in(row: Any) -> Feedback | None:
    return Feedback(label=row.label, note=row.note) if row.label else None


def _summary(row: Any) -> CheckSummary:
    summary = msgspec.json.decode(row.result, type=CheckSummary)
    return replace(summary, correction=correction_in(row), group=row.group_id, cursor=_cursor(row))
