"""Editors' rulings. Each is about a topic, which all checks of the same words or the same item share."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select

from factlight import Check, Citation, MachineVerdict, Ruling
from factlight_server.models.wording.ratings import verdict_of
from factlight_server.store.schema import rulings
from factlight_server.text.quoting import quoted

BY_AN_EDITOR = "editor"
_NEWEST_FIRST = select(rulings.c.ruling).where(rulings.c.topic == bindparam("topic")).order_by(rulings.c.id.desc())
_NEWEST = _NEWEST_FIRST.limit(1)
_ANSWERS = {"real": "yes", "fake": "no"}


def history_of(connection: Connection, topic: str) -> Sequence[Ruling]:
    return [msgspec.json.decode(one, type=Ruling) for one in connection.scalars(_NEWEST_FIRST, {"topic": topic})]


def in_force(connection: Connection, topic: str) -> Ruling | None:
    stored = connection.scalar(_NEWEST, {"topic": topic})
    ruling = msgspec.json.decode(stored, type=Ruling) if stored else None
    return ruling if ruling and ruling.rating else None


def rating_words(rating: str) -> str:
    return rating.replace("_", " ").capitalize()


def with_ruling(check: Check, ruling: Ruling | None) -> Check:
    """In place of any earlier one. Without one, it is the check as the machine left it."""
    if check.machine:
        check = replace(check, ruling=None, machine=None, **msgspec.structs.asdict(check.machine))
    if not (ruling and ruling.rating):
        return check
    verdict, is_asked = verdict_of(ruling.rating), check.claim is not None and check.claim.form == "yes_no"
    return replace(
        check,
        ruling=ruling,
        machine=MachineVerdict(**{name: getattr(check, name) for name in MachineVerdict.__struct_fields__}),
        verdict=verdict,
        answer=_ANSWERS.get(verdict) if is_asked else None,
        confidence=0 if verdict == "uncertain" else 100,
        basis=BY_AN_EDITOR,
        justification=f"An editor rated this {quoted(rating_words(ruling.rating))}. {ruling.note}".strip(),
        citations=[Citation(id=0, url=url, quote="") for url in ruling.sources],
        single_source=False,
    )
