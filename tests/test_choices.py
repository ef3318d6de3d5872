"""The operator's choice of evidence reaches other processes, unless an environment variable has decided."""

import asyncio

import pytest

from factlight import SetupChanges
from factlight_server.errors import InvalidInput
from factlight_server.service.choices import Choices
from factlight_server.settings import Settings
from factlight_server.sources.search.web import Web
from factlight_server.store.database import open_database
from factlight_server.store.notes import Notes
from factlight_server.store.revision import revision


def test_a_worker_follows_the_choice_and_a_variable_wins(tmp_path):
    store, settings, pinned = open_database(tmp_path), Settings(), Settings(sources="wikidata")
    web, workers_web, pinned_web = (Web(one, Notes(open_database(tmp_path))) for one in (settings, settings, pinned))

    async def asked_by(one):
        return [source.name for source in (await one.begin()).sources.of_claims]

    async def choose():
        assert await asked_by(workers_web) == ["wikipedia", "wikidata", "tavily"]
        before = revision(store)
        await Choices(settings, store, web).change(SetupChanges(searches=False))
        assert await asked_by(workers_web) == [] and revision(store) > before
        assert await asked_by(pinned_web) == ["wikidata"]
        with pytest.raises(InvalidInput, match="when the server was started"):
            await Choices(pinned, store, pinned_web).change(SetupChanges(searches=True))
        for one in (web, workers_web, pinned_web):
            await one.close()

    asyncio.run(choose())
