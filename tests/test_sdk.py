import subprocess
import sys

import httpx
import msgspec
import pytest
from support.product import example

import factlight
from factlight import AsyncClient, Client

RUNNING = {
    "id": "abc",
    "status": "running",
    "kind": "claim",
    "verdict": "uncertain",
    "confidence": 0,
    "basis": "screen",
    "justification": "A line separator\u2028is not the end of an event.",
    "checked_at": "2026-03-01T10:00:00Z",
}
DONE = RUNNING | {"status": "done", "basis": "a_later_stage", "a_later_field": 1}


def scripted(*replies):
    waiting = list(replies)

    def answer(_request):
        if isinstance(reply := waiting.pop(0), Exception):
            raise reply
        return reply

    return Client(transport=httpx.MockTransport(answer))


def events(*checks):
    return httpx.Response(
        200, content=b"".join(b"event: check\r\ndata: " + msgspec.json.encode(check) + b"\r\n\r\n" for check in checks)
    )


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("time.sleep", taken.append)
    return taken


def test_retries_honour_retry_after(pauses):
    busy = httpx.Response(429, headers={"Retry-After": "7"})
    assert scripted(busy, httpx.ConnectError("down"), httpx.Response(200, json=DONE)).check(title="x").id == "abc"
    assert len(pauses) == 2 and pauses[0] == 7


@pytest.mark.parametrize(
    ("replies", "error"),
    [
        ([httpx.Response(400)], factlight.InvalidRequest),
        ([httpx.Response(401)], factlight.NotAllowed),
        ([httpx.Response(404)], factlight.NotFound),
        ([httpx.Response(429, headers={"Retry-After": "600"})], factlight.RateLimited),
        ([httpx.Response(503)] * 3, factlight.ServerError),
        ([httpx.Response(200, text="<html>")], factlight.ServerError),
        ([httpx.ConnectError("down")] * 3, factlight.ConnectionFailed),
        ([httpx.ReadTimeout("slow")] * 3, factlight.Timeout),
    ],
)
def test_each_failure_has_its_type(pauses, replies, error):
    with pytest.raises(error):
        scripted(*replies).check(title="x")


def test_a_broken_stream_resumes_without_repeating_a_state(pauses):
    states = scripted(events(RUNNING), events(RUNNING, DONE)).stream("abc")
    assert [state.status for state in states] == ["running", "done"]


def test_a_timeout_carries_the_latest_state():
    with pytest.raises(factlight.Timeout) as raised:
        scripted(events(RUNNING)).wait("abc", timeout=0)
    assert raised.value.check.justification == RUNNING["justification"]


def test_waiting_for_a_failed_check_raises():
    failed = RUNNING | {"status": "failed", "warnings": [{"code": "stage_failed", "message": "No disk."}]}
    with pytest.raises(factlight.CheckFailed, match="No disk"):
        scripted(events(failed)).wait("abc")


@pytest.mark.parametrize(
    ("later", "read_as"),
    [
        ({"verdict": "misleading", "confidence": 90}, ("done", "uncertain", 0)),
        ({"status": "paused", "stage": "review"}, ("running", "uncertain", 0)),
        ({"status": "expired"}, ("failed", "uncertain", 0)),
        ({"kind": "podcast", "verdict": "fake", "confidence": 70}, ("done", "fake", 70)),
    ],
)
def test_a_newer_servers_result_decodes(later, read_as):
    check = scripted(httpx.Response(200, json=DONE | later)).get("abc")
    assert (check.status, check.verdict, check.confidence) == read_as


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="privat"):
        scripted().check(title="x", privat=True)


def test_the_keyword_arguments_are_the_requests_fields():
    assert factlight._protocol.CheckFields.__optional_keys__ == set(factlight.CheckRequest.__struct_fields__)


async def test_the_async_client_against_a_real_server(server, llm):
    async with AsyncClient(server.url) as client:
        check = await client.wait(await client.check(**example("ferry", depth="evidence")))
        assert check.verdict == "real" and await client.get(check) == check
        await client.delete(check)
        with pytest.raises(factlight.NotFound):
            await client.wait(check.id)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("factlight", {"factlight_server", "numpy", "httpx"}),
        ("factlight._client", {"asyncio", "numpy"}),
        ("factlight_server.cli.serve", {"factlight_export", "torch"}),
    ],
)
def test_imports_run_one_way(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert module in loaded and not unwanted & set(loaded)


def test_all_lists_every_public_name_and_nothing_else():
    public = {name for name in vars(factlight) if not name.startswith("_")} - {"TYPE_CHECKING", "import_module"}
    assert {*public, "Client", "AsyncClient", "__version__"} == set(factlight.__all__)
    assert all(hasattr(factlight, name) for name in factlight.__all__)
    assert len(factlight.__all__) == len(set(factlight.__all__))
