"""One caller cannot take the queue, the streams or the connections from the others."""

import asyncio
import socket
from contextlib import AsyncExitStack, aclosing
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace
from support.product import example
from support.records import RUNNING

from factlight import RateLimited
from factlight_server.errors import TooMany
from factlight_server.inputs.subject import Subject
from factlight_server.service.jobs import priority
from factlight_server.service.watching import Watches
from factlight_server.store.checks import Checks, QueuePlace
from factlight_server.store.database import open_database


def claim(number, **more):
    return {"kind": "claim", "title": f"The ferry made {number} trips.", "depth": "evidence", **more}


@pytest.fixture
def checks(tmp_path):
    stored = Checks(open_database(tmp_path))
    stored.add("", Subject(), RUNNING, reuse=False, most_unfinished=9)
    return stored


def test_one_keys_background_checks_leave_room_for_clicks_and_go_last(product):
    server = product.serve("--no-jobs", queue_limit=6)
    ada, bo = (server.connect(product.run("keys", "add", name).stdout.strip(), retries=0) for name in ("ada", "bo"))
    with ada, bo:
        waiting = [ada.check(**claim(number, background=True)) for number in range(6)]
        with pytest.raises(RateLimited):
            ada.check(**claim(6, background=True))
        clicks = [bo.check(**claim(0)), ada.check(**claim(7)), ada.check(**claim(5))]
        assert clicks[2].id == waiting[5].id
        bo.check(**claim(1))
        with pytest.raises(RateLimited):
            bo.check(**claim(2))
        product.work()
        clicked = [client.wait(check.id).checked_at for client, check in zip((bo, ada, ada), clicks, strict=True)]
        assert max(clicked) < ada.wait(waiting[4].id).checked_at


def test_keys_take_turns_and_a_long_wait_counts():
    now = 1_800_000_000
    newcomer, hundredth = priority(QueuePlace(False, 1), now + 5), priority(QueuePlace(False, 100), now)
    assert newcomer < hundredth < priority(QueuePlace(False, 1), now + 600) < priority(QueuePlace(True, 1), now) < 2**31


async def test_many_streams_cost_one_read_and_are_bounded_for_each_key(checks, monkeypatch):
    reads, get = [], checks.get
    monkeypatch.setattr(checks, "get", lambda check_id: reads.append(check_id) or get(check_id))
    watches = Watches(checks, asyncio.Event())
    async with AsyncExitStack() as stack:
        streams = [await stack.enter_async_context(aclosing(watches.watch("a", "ada"))) for _ in range(200)]
        assert await asyncio.gather(*map(anext, streams)) == [RUNNING] * 200 and reads == ["a"]
        with pytest.raises(TooMany):
            watches.require_room("ada")
        watches.require_room("bo")
        checks.save(done := replace(RUNNING, status="done", stage=None), "evidence")
        assert [state async for state in streams[0]][-1] == done
    watches.require_room("ada")


async def test_an_idle_stream_ends(checks):
    assert {state.status async for state in Watches(checks, asyncio.Event(), idle_seconds=0.2).watch("a", "")} == {
        "running"
    }


def test_requests_that_stop_arriving_are_ended_and_a_stream_is_not(product):
    server = product.serve("--no-jobs", stall_seconds=1)
    stream = f"/v1/checks/{server.client.check(**example('ferry')).id}/events"
    post = "POST {} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n{{"
    sent = ["", "GET /v1/health HTTP/1.1\r\nHo", post.format("/v1/videos"), post.format("/v1/checks")]
    connections = [socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30) for _ in sent]
    for connection, text in zip(connections, sent, strict=True):
        connection.sendall(text.encode())
    with server.http.stream("GET", stream) as events:
        assert len(list(zip(range(3), (line for line in events.iter_lines() if "ping" in line), strict=False))) == 3
    replies = []
    for connection in connections:
        with connection, connection.makefile("rb") as reply:
            replies.append(reply.read()[:12])
    assert replies == [b"", b"", b"HTTP/1.1 408", b"HTTP/1.1 408"]
    assert list((product.home / "uploads").iterdir()) == []
