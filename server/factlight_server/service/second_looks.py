"""Checks an unverified claim again when the library has gained something that matches it."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import islice

from sqlalchemy import Engine

from factlight import Check, LibraryHit
from factlight_server.errors import ModelUnavailable, TooMany
from factlight_server.store.checks import Checks
from factlight_server.store.database import OUTAGE
from factlight_server.store.notes import Notes
from factlight_server.store.open_claims import OpenClaims
from factlight_server.store.revision import revision
from factlight_server.text.words import terms

log = logging.getLogger(__name__)

_NOTE = "watched_revision"
_POLL_SECONDS = 2
_MOST_WATCHED = 5000
# Of the claim's words. A recheck that finds nothing costs only time.
_MATCHES_FROM = 0.4


class SecondLooks:
    def __init__(
        self,
        store: Engine,
        search: Callable[[str], Awaitable[list[LibraryHit]]],
        recheck: Callable[[Check], Awaitable[Check | None]],
    ) -> None:
        self._store = store
        self._checks, self._open, self._notes = Checks(store), OpenClaims(store), Notes(store)
        self._search = search
        self._recheck = recheck

    async def keep_looking(self) -> None:
        while True:
            try:
                with suppress(ModelUnavailable, TooMany, *OUTAGE):
                    await self._look_if_changed()
            except Exception:
                log.exception("The open claims could not be looked up, and will be tried again")
            await asyncio.sleep(_POLL_SECONDS)

    async def _look_if_changed(self) -> None:
        """The revision is noted last, so that a pass that was stopped is made again."""
        current, done = await asyncio.to_thread(lambda: (str(revision(self._store)), self._notes.get(_NOTE)))
        if current == done:
            return
        for check_id, seen in await asyncio.to_thread(list, islice(self._open.newest_first(), _MOST_WATCHED)):
            check = await asyncio.to_thread(self._checks.get, check_id)
            if not (check and check.claim) or check.own_evidence_only:
                continue
            digest = _digest_of_news(check, await self._search(check.claim.text))
            if digest not in ("", seen) and (again := await self._recheck(check)):
                await asyncio.to_thread(self._open.note, again.id, digest)
        await asyncio.to_thread(self._notes.put, _NOTE, current)


def _digest_of_news(check: Check, hits: list[LibraryHit]) -> str:
    """Of the passages that match its claim and that it has not read. Empty if there is none."""
    assert check.claim and check.evidence
    claimed, rated = set(terms(check.claim.text)), {(one.claim, one.rating) for one in check.fact_checks}
    news = sorted(
        f"{hit.title} {hit.passage}"
        for hit in hits
        if len(claimed & set(terms(f"{hit.title} {hit.passage}"))) >= _MATCHES_FROM * len(claimed)
        and (hit.claim, hit.rating) not in rated
        and not any(
            item.quote in hit.passage or (hit.passage and hit.passage in item.quote) for item in check.evidence.items
        )
    )
    return hashlib.sha256(repr(news).encode()).hexdigest()[:32] if news else ""
