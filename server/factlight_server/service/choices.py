"""The operator's choice of evidence. It is kept in the database, where every server and worker reads it."""

import asyncio
from urllib.parse import urlsplit

from sqlalchemy import Engine

from factlight import Feed, Health, Setup, SetupChanges
from factlight_server.errors import InvalidInput
from factlight_server.settings import LOOPBACK_HOSTS, Settings
from factlight_server.sources.kiwix_catalogue import LANGUAGES, SIZES
from factlight_server.sources.search.contact import CONTACT_NOTE, valid_contact
from factlight_server.sources.search.registry import SEARCHES_NOTE, TITLES
from factlight_server.sources.search.web import Web
from factlight_server.store.notes import put_note
from factlight_server.store.revision import revise


class Choices:
    def __init__(self, settings: Settings, store: Engine, web: Web) -> None:
        self._settings = settings
        self._store = store
        self._web = web

    @property
    def fixed(self) -> list[str]:
        """What an environment variable has decided."""
        settings = self._settings
        decided = {"searches": settings.fixes_searches, "contact": settings.contact}
        for name, url in (("fact_checks", settings.feed_url), ("wikipedia", settings.kiwix_url)):
            decided[name] = settings.offline and urlsplit(url).hostname not in LOOPBACK_HOSTS
        return [name for name, is_decided in decided.items() if is_decided]

    async def shown(self, health: Health, feed: Feed, wikipedia: Feed, *, is_operator: bool) -> Setup:
        return Setup(
            may_change=is_operator,
            fixed=self.fixed,
            offline=health.offline,
            searches=bool(await self._web.source_names()),
            sources=[TITLES[name] for name in self._settings.source_names],
            contact=await self._web.contact() if is_operator else None,
            needs_contact=health.needs_contact,
            fact_checks=feed,
            wikipedia=wikipedia,
            wikipedia_languages=list(LANGUAGES),
            wikipedia_sizes=SIZES,
            llm=health.llm,
            models=health.models,
        )

    async def change(self, changes: SetupChanges) -> None:
        if any(getattr(changes, name, None) is not None for name in self.fixed):
            raise InvalidInput("That was decided when the server was started, so it cannot be changed here.")
        values = {} if changes.contact is None else {CONTACT_NOTE: valid_contact(changes.contact)}
        if changes.searches is not None:
            values[SEARCHES_NOTE] = "on" if changes.searches else "off"
        await asyncio.to_thread(self._store_all, values)

    def _store_all(self, values: dict[str, str]) -> None:
        with self._store.begin() as connection:
            for name, value in values.items():
                put_note(connection, name, value)
            # The revision is part of every fingerprint, so no result of the earlier choice is reused.
            revise(connection)
