import hashlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from support.product import example

from factlight import NotFound


def test_a_sure_screen_is_the_answer_and_says_that_it_checked_no_fact(server):
    response = server.http.post("/v1/checks", json=example("council-budget"))
    check = response.json()
    assert response.status_code == 200
    assert (check["status"], check["verdict"], check["basis"]) == ("done", "real", "screen")
    assert "no fact in it has been checked" in check["justification"]
    assert server.http.get(response.headers["Location"]).json() == check


def test_an_unsure_screen_answers_at_once_and_streams_each_stage(server, llm):
    llm.may_judge.clear()
    response = server.http.post("/v1/checks", json=example("bridge", refresh=True, depth="panel"))
    assert (response.status_code, response.json()["verdict"]) == (202, "uncertain")
    states = []
    for state in server.client.stream(response.json()["id"]):
        states.append(state)
        if state.basis == "evidence":
            llm.may_judge.set()
    assert ("fake", "evidence", "running") in [(state.verdict, state.basis, state.status) for state in states]
    last = states[-1]
    assert (last.verdict, last.basis, last.status) == ("fake", "panel", "done")
    assert [exchange.persona for exchange in last.panel.exchanges] == [
        "supervisor",
        "journalist",
        "legal",
        "scientific",
    ]
    texts = {document["url"]: document["text"] for document in example("bridge")["evidence"]}
    assert last.citations and all(citation.quote in texts[citation.url] for citation in last.citations)


@pytest.mark.parametrize("depth", ["screen", "evidence", "panel"])
def test_a_depth_runs_every_stage_up_to_it(server, llm, depth):
    check = server.finish(**example("council-budget", depth=depth))
    assert check.basis == depth
    assert (check.evidence is None, check.panel is None) == (depth == "screen", depth != "panel")


def test_no_evidence_means_uncertain_whatever_the_screen_and_the_judge_think(server, llm):
    check = server.finish(**example("miracle-cure", depth="panel"))
    assert (check.screen.verdict, check.panel.judge.verdict) == ("fake", "fake")
    assert (check.verdict, [warning.code for warning in check.warnings]) == ("uncertain", ["web_not_searched"])


def test_a_page_and_its_copies_are_no_evidence_for_it(server, llm):
    story = example("bridge", depth="evidence")
    story["evidence"] = [
        {"url": f"{story['url']}/?utm_source=feed", "text": "The Harrowmere bridge collapsed on Tuesday night."},
        {"url": "https://mirror.example/copy", "text": story["text"]},
    ]
    assert server.finish(**story).evidence.items == []


def test_satire_is_named_and_a_rating_never_sets_the_verdict(server):
    plain = server.finish(**example("council-budget", url=None))
    rated = server.finish(**example("council-budget", url="https://www.theonion.com/budget"))
    assert rated.source.satire and "satire" in [warning.code for warning in rated.warnings]
    assert (rated.verdict, rated.screen) == (plain.verdict, plain.screen)


def test_identical_requests_share_one_check_and_a_url_alone_shares_nothing(server):
    story = example("council-budget", title="Council approves its budget after a long debate")
    with ThreadPoolExecutor(8) as pool:
        (shared,) = set(pool.map(lambda _: server.client.check(**story).id, range(16)))
    assert server.client.check(**story | {"text": example("miracle-cure")["text"]}).id != shared
    assert server.client.check(**story, refresh=True).id != shared


def test_a_deleted_check_is_gone_from_the_store_and_the_cache(server):
    story = example("council-budget", title="Budget vote passes")
    check = server.client.check(**story)
    server.client.delete(check)
    with pytest.raises(NotFound):
        server.client.get(check)
    assert server.client.check(**story).id != check.id


def test_checking_again_answers_the_same_request_from_then_on_unless_something_was_changed(server, llm):
    story = example("council-budget", title="Budget is approved once more")
    first = server.client.check(**story)
    again = server.http.post(f"/v1/checks/{first.id}/recheck", json={}).json()
    edited = server.http.post(f"/v1/checks/{first.id}/recheck", json={"claim": "Taxes have doubled."}).json()
    assert server.client.check(**story).id == again["id"] != first.id
    assert server.client.wait(edited["id"]).claim.text == "Taxes have doubled."
    assert [check["id"] for check in server.http.get("/v1/checks?limit=2").json()] == [edited["id"], again["id"]]


def test_the_last_correction_becomes_a_training_row_and_goes_with_its_check(server):
    def labels():
        rows = map(json.loads, server.product.run("feedback").stdout.splitlines())
        return [row["label"] for row in rows if row["id"] == check.id]

    check = server.client.check(**example("council-budget", refresh=True))
    server.client.feedback(check, "satire")
    server.client.feedback(check, "fake", "The vote never took place.")
    assert labels() == ["fake"] and server.client.get(check) == check
    server.client.delete(check)
    assert labels() == []
    with pytest.raises(NotFound):
        server.client.feedback(check, "real")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "it is empty"),
        (b'{"title": ', "JSON object"),
        (b"[]", "JSON object"),
        (b'{"title": "\xff"}', "JSON object"),
        (b'{"x": ' + b"[" * 100_000, "nested too deeply"),
        (b"{}", "Nothing to check"),
        (b'{"title": "   "}', "Nothing to check"),
        (b'{"title": 5}', "`title`"),
        (b'{"title": "a\\ud800 and more"}', "malformed"),
        (b'{"title": "a", "depth": "deep"}', "`depth`"),
        (json.dumps({"title": "a" * 2001}).encode(), "2000"),
        (b'{"title": "a", "evidence": [{"text": "b", "date": "03/04/2026"}]}', "may be 2026-03-04 or 2026-04-03"),
        (b'{"url": "https://news.example/story"}', "FACTLIGHT_OFFLINE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_its_cause(server, body, cause):
    response = server.http.post("/v1/checks", content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json()["code"]) == (400, "invalid_request")
    assert cause in response.json()["detail"]


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    address = urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port), timeout=20) as connection:
        connection.sendall(b"POST /v1/checks HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99000000\r\n\r\n{")
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")
    response = server.http.post("/v1/checks", content=b" " * 16_000_001)
    assert "16 MB" in response.json()["detail"]


@pytest.mark.parametrize(("method", "path"), [("GET", ""), ("DELETE", ""), ("GET", "/events")])
def test_an_unknown_id_is_a_404(server, method, path):
    response = server.http.request(method, f"/v1/checks/nothing{path}")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": "https://news.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "chrome-extension://abcdef"}, 403),
        ({"Origin": "moz-extension://1234"}, 403),
        ({"Host": "localhost:8787", "Origin": "http://localhost:8787"}, 200),
    ],
)
def test_other_sites_pages_cannot_call(server, headers, status):
    assert server.http.post("/v1/checks", json=example("council-budget"), headers=headers).status_code == status


def test_an_extension_is_refused_until_it_is_paired_and_cannot_pair_itself(product):
    http, pairing = product.serve().http, {"digest": hashlib.sha256(b"ours").hexdigest()}
    posting, reading = {"Origin": "chrome-extension://abc"}, {"Sec-Fetch-Site": "none", "Sec-Fetch-Mode": "cors"}

    def listing(secret):
        return http.get("/v1/checks", headers=reading | {"Authorization": f"Bearer {secret}"})

    assert http.post("/v1/pairings", json=pairing, headers=posting).status_code == 403
    assert listing("ours").json()["code"] == "not_paired"
    assert http.post("/v1/pairings", json=pairing).status_code == 204
    assert [listing(secret).status_code for secret in ("ours", "theirs", pairing["digest"])] == [200, 403, 403]
    assert http.get("/v1/checks", headers=reading | {"Sec-Fetch-Mode": "navigate"}).status_code == 200
    assert http.get("/v1/checks", headers=reading | {"Sec-Fetch-Site": "same-origin"}).status_code == 403
    http.delete("/v1/pairings")
    assert listing("ours").status_code == 403


def test_a_key_guards_all_but_health(product):
    server = product.serve(api_key="sesame")
    story = example("council-budget")
    assert server.client.health().key_required
    assert server.http.post("/v1/checks", json=story).status_code == 401
    assert server.http.post("/v1/checks", json=story, headers={"Authorization": "Bearer sesame"}).status_code == 200


def test_the_openapi_page_loads_from_this_server_alone(server):
    assert "/v1/checks/{check_id}/events" in server.http.get("/schema/openapi.json").json()["paths"]
    assert 'src="http' not in server.http.get("/schema").text
    assert server.http.get("/swagger/swagger-ui-bundle.js").status_code == 200


@pytest.mark.parametrize("number", [10**30, -(10**30)])
def test_an_id_too_large_for_the_database_is_refused(server, number):
    assert server.http.post(f"/v1/groups/{number}/split", json={"checks": ["a"]}).status_code == 404
    assert server.http.delete(f"/v1/library/files/{number}").status_code == 404
    assert server.http.get(f"/v1/checks?group={number}").status_code == 400
