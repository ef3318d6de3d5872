"""An editor's ruling on a check."""

import asyncio
from datetime import UTC, datetime
from itertools import islice

from factlight import Check, Ruling, RulingRequest
from factlight_server.errors import InvalidInput
from factlight_server.inputs.likeness import still_of
from factlight_server.inputs.subject import Subject
from factlight_server.stages.published.copies import pictures_in
from factlight_server.store.checks import Checks
from factlight_server.store.desk import Desk

_MOST_STILLS = 24


async def rule_on(check_id: str, asked: RulingRequest | None, editor: str, checks: Checks, desk: Desk) -> Check | None:
    """With nothing `asked`, the ruling is withdrawn. None if the check is gone."""

    def rule() -> Check | None:
        if not ((subject := checks.subject(check_id)) and (check := checks.get(check_id))):
            return None
        ruling = _ruling(check, asked, editor)
        # An article's picture only illustrates it, and a selection does not speak for its page.
        is_shown = asked and not subject.claim and (subject.kind != "article" or subject.post)
        stills = [
            still_of(one.picture, one.seconds) for one in islice(pictures_in(subject), _MOST_STILLS * bool(is_shown))
        ]
        desk.rule(check_id, ruling, tuple(stills), _own_address(subject))
        return checks.get(check_id)

    return await asyncio.to_thread(rule)


def _ruling(check: Check, asked: RulingRequest | None, editor: str) -> Ruling:
    words = (
        check.ruling.claim if check.ruling else check.own_claim or (check.claim.text if check.claim else check.title)
    )
    if asked is None:
        return Ruling(rating=None, claim=words or "", editor=editor, ruled_at=datetime.now(UTC))
    if not (claim := (asked.claim or "").strip() or words):
        raise InvalidInput("This check has no claim in words. Give the ruling a `claim`.")
    note, sources = asked.note.strip(), list(dict.fromkeys(asked.sources))
    return Ruling(
        rating=asked.rating, claim=claim, note=note, sources=sources, editor=editor, ruled_at=datetime.now(UTC)
    )


def _own_address(subject: Subject) -> str:
    return "" if subject.claim or subject.kind == "claim" or not (subject.title or subject.has_footage) else subject.url
