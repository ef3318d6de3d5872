"""Lists of checks: paging, search, filters, items and their history, and the rows of earlier releases."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import count

import msgspec
import pytest
from alembic import command
from alembic.config import Config
from msgspec.structs import replace
from sqlalchemy import create_engine, insert
from support.databases import Postgres
from support.product import example
from support.records import RUNNING

from factlight import AsyncClient, Feedback, NotFound, _protocol
from factlight_server.inputs.subject import Subject
from factlight_server.store import schema
from factlight_server.store.checks import Checks
from factlight_server.store.database import open_database
from factlight_server.store.filing import first_words
from factlight_server.store.listing import Listing, Selection

DONE = replace(RUNNING, status="done", stage=None)
STORY = Subject(title="Ferry fares rise", text="The ÜBERFAHRT costs 50% more.", url="https://news.example/ferry")


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture
def opened(url, tmp_path):
    engines = []
    yield lambda: engines.append(open_database(tmp_path, url)) or engines[-1]
    for engine in engines:
        engine.dispose()


def grouped(listing, **filters):
    return [[check.id for check in item.latest] for item in listing.items(Selection("", **filters))]


def test_checks_are_grouped_searched_filtered_and_paged(opened):
    checks, listing = Checks(store := opened(), clock=count(1000).__next__), Listing(store)

    def add(name, subject, **fields):
        checks.add(name, subject, replace(DONE, id=name, **fields), reuse=False, most_unfinished=9)

    add("first", STORY, verdict="fake")
    add("again", replace(STORY, text="The ÜBERFAHRT costs 50% more. Updated.", url=f"{STORY.url}?utm_source=x"))
    add("own", replace(STORY, claim="Fares fell."), status="running", stage="evidence")
    add("others", replace(STORY, owner="key"))
    add("video1", Subject(kind="video", title="A page", url="https://v.example/", frames=["a"]))
    add("video2", Subject(kind="video", title="A page\0", url="https://v.example/", frames=["b"]), reference="t-7")
    assert grouped(listing) == [["video2"], ["video1"], ["again", "own"]]
    assert grouped(listing, verdict="fake") == []
    checks.save(replace(DONE, id="own", verdict="fake", basis="evidence"), "evidence")
    for filters in ({"verdict": "fake"}, {"q": "überfahrt FERRY"}, {"q": "%"}, {"kind": "article"}):
        assert grouped(listing, **filters) == [["again", "own"]]
    assert grouped(listing, q="_ferry") == [] and grouped(listing, reference="t-7") == [["video2"]]
    assert grouped(listing, since=datetime.fromtimestamp(1005, UTC)) == [["video2"]]

    (newest,) = listing.items(Selection("", limit=1))
    checks.delete("video2")
    assert grouped(listing, after=newest.cursor, limit=1) == [["video1"]]
    assert [check.id for check in listing.history("first")] == ["own", "again", "first"]
    assert {one.id for one in checks.delete("again", history=True)} == {"first", "again", "own"}
    assert grouped(listing) == [["video1"]] and checks.get("others")


def test_the_rows_of_an_earlier_release_are_linked_and_named(opened, url, tmp_path):
    link = replace(STORY, link=STORY.url)
    rows = {
        "first": (link, "a" * 64),
        "retitled": (replace(link, title="Fares rise again"), "a" * 32 + "b" * 32),
        "own": (replace(link, title="Fares rise again", claim="Fares fell."), "c" * 64),
        "untitled": (Subject(text="No title\0 here.", private=True), "d" * 64),
    }
    engine = create_engine(url.replace("ql:", "ql+psycopg:") if url else f"sqlite:///{tmp_path}/factlight.sqlite")
    config = Config()
    config.set_main_option("script_location", "factlight_server.store:migrations")
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0008")
        for at, (name, (subject, fingerprint)) in enumerate(rows.items()):
            row = {"id": name, "fingerprint": fingerprint, "created_at": at, "reusable_until": 0}
            stored = {"subject": msgspec.json.encode(subject), "result": msgspec.json.encode(replace(DONE, id=name))}
            connection.execute(insert(schema.checks), row | stored)
    engine.dispose()
    checks, listing = Checks(store := opened()), Listing(store)
    assert grouped(listing) == [["untitled"], ["retitled", "own"]] and len(listing.history("own")) == 3
    assert checks.get("own") == replace(DONE, id="own", own_claim="Fares fell.")
    assert checks.get("untitled") == replace(DONE, id="untitled", first_words="No title\0 here.", private=True)


def test_first_words_end_at_a_word_or_at_the_limit():
    assert first_words("\n one\n two ") == "one two" and first_words(" ") is None
    assert first_words("words " * 50).endswith(" words…") and first_words("語" * 500) == "語" * 100 + "…"


def test_a_recheck_joins_its_item_and_only_deleting_with_history_takes_the_rest(server):
    word = secrets.token_hex(6)
    first = server.client.check(**example("council-budget", title=f"Budget {word}", reference=word))

    def recheck(_):
        return server.http.post(f"/v1/checks/{first.id}/recheck", json={}).json()["id"]

    with ThreadPoolExecutor(4) as pool:
        (again,) = set(pool.map(recheck, range(4)))
    server.client.feedback(again, "fake", "No vote.")
    (item,) = server.client.items(reference=word)
    (latest,) = item.latest
    assert (item.checks, latest.id, latest.correction) == (2, again, Feedback(label="fake", note="No vote."))
    third = server.client.check(**example("council-budget", title=f"Budget {word}", reference=word, refresh=True))
    server.client.delete(first)
    assert [check.id for check in server.client.history(again)] == [third.id, again]
    server.client.delete(again, history=True)
    with pytest.raises(NotFound):
        server.client.get(third)
    assert not any(word.encode() in file.read_bytes() for file in server.product.home.glob("factlight.sqlite*"))


def test_both_clients_page_through_all_that_fits(server, monkeypatch):
    monkeypatch.setattr(_protocol, "PAGE", 2)
    word, began = secrets.token_hex(6), datetime.now(UTC)
    texts = [f"Note {number} on {word}." for number in range(5)]
    for text in texts:
        server.client.check(text=text, depth="screen")
    assert [check.first_words for check in server.client.checks(q=word, since=began)] == texts[::-1]
    assert list(server.client.checks(q=word, until=began)) == []

    async def listed():
        async with AsyncClient(server.url) as client:
            return [item.latest[0].first_words async for item in client.items(q=word, status="done")]

    assert asyncio.run(listed()) == texts[::-1]
    with pytest.raises(TypeError, match="verdcit"):
        next(server.client.checks(verdcit="fake"))
    for query in ("after=nan_x", "verdict=maybe", "since=soon", "limit=0"):
        assert server.http.get(f"/v1/items?{query}").status_code == 400
