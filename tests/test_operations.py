"""Keys, limits, batches, deletion, logs and metrics, on SQLite."""

import json
import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from support.product import EXAMPLES, eventually, example
from support.videos import rolling

from factlight import AsyncClient, InvalidRequest, NotAllowed, NotFound, RateLimited

CLAIM = {"kind": "claim", "title": "The Zanzibar ferry runs on electric power.", "depth": "evidence"}


def files_with(product, word):
    return [file.name for file in product.home.rglob("*") if file.is_file() and word.encode() in file.read_bytes()]


def test_each_key_has_its_own_checks_and_limits_until_it_is_revoked(product, llm):
    assert "factlight keys add" in product.run("serve", "--host", "0.0.0.0").stderr
    server = product.serve(llm=llm.url)
    limits = {"ada": ["--llm-calls", 0], "bo": ["--per-minute", 1]}
    keys = {name: product.run("keys", "add", name, *options).stdout.strip() for name, options in limits.items()}
    ada, bo = (server.connect(key, retries=0) for key in keys.values())
    assert files_with(product, keys["ada"]) == []
    for path in ("/v1/checks", "//v1/checks/", "/metrics"):
        assert server.http.get(server.url + path).status_code == 401

    check = ada.wait(ada.check(**example("bridge")))
    assert (check.basis, [warning.code for warning in check.warnings], llm.prompts) == ("evidence", ["llm_budget"], [])
    as_bo = {"Authorization": f"Bearer {keys['bo']}"}
    assert server.http.get("/v1/checks", headers=as_bo).json() == []
    for method, path in [("GET", ""), ("GET", "/events"), ("DELETE", ""), ("POST", "/recheck"), ("POST", "/feedback")]:
        refused = server.http.request(method, f"/v1/checks/{check.id}{path}", json={"label": "real"}, headers=as_bo)
        assert refused.status_code == 404

    eventually(lambda: time.time() % 60 < 52)
    assert ada.check(**example("council-budget")).id != bo.check(**example("council-budget")).id
    with pytest.raises(RateLimited) as limited:
        bo.check(**example("council-budget"))
    assert limited.value.code == "rate_limited" and 0 < limited.value.retry_after <= 60

    product.run("keys", "revoke", "ada")
    with pytest.raises(NotAllowed):
        ada.get(check)


def test_removing_a_key_removes_its_text_and_the_uploads_that_no_job_needs(product, tmp_path):
    server = product.serve("--no-jobs")
    ada, bo = (server.connect(product.run("keys", "add", name).stdout.strip()) for name in ("ada", "bo"))
    own, shared = (rolling(tmp_path / f"{colour}.gif", colour) for colour in ("red", "blue"))
    for video in (own, shared):
        ada.check(title="Zanzibar has a ball", video=video)
    kept = bo.check(title="A blue ball rolls", video=shared)
    assert "Checks deleted with it: 2" in product.run("keys", "remove", "ada").stdout
    assert files_with(product, "Zanzibar") == [] and bo.get(kept) == kept
    assert [file.read_bytes() for file in (product.home / "uploads").iterdir()] == [shared.read_bytes()]


def test_a_full_queue_refuses_jobs_and_screens_go_on_and_a_worker_drains_it(product):
    server = product.serve("--no-jobs", queue_limit=1)
    waiting = server.client.check(**CLAIM)
    refused = server.http.post("/v1/checks", json=example("ferry"))
    assert (refused.status_code, refused.json()["code"], refused.headers["Retry-After"]) == (429, "queue_full", "5")
    assert server.client.check(**example("council-budget")).status == "done"
    assert server.client.check(**CLAIM) == waiting
    assert "factlight_unfinished_checks 1.0" in server.http.get("/metrics").text
    product.work()
    outcomes = server.client.batch([CLAIM, example("ferry", depth="evidence"), CLAIM | {"refresh": True}])
    assert [outcome.check.verdict for outcome in outcomes] == ["uncertain", "real", "uncertain"]


async def test_a_batch_keeps_its_order_and_its_refusals(server):
    for bad in ({"title": " "}, {"title": "a" * 2001}):
        async with AsyncClient(server.url) as client:
            requests = [example("miracle-cure"), bad, example("ferry", depth="evidence")]
            first, second, third = [outcome async for outcome in client.batch(requests)]
        assert (first.check.verdict, second.problem.code, third.check.verdict) == ("fake", "invalid_request", "real")
    files = [EXAMPLES / "miracle-cure.json", EXAMPLES / "council-budget.json"]
    done = server.product.run("check", *files, "--json", "--server", server.url)
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["fake", "real"]
    assert "Checked 2 of 2" in done.stderr


def test_text_is_in_no_log_and_after_deletion_or_expiry_in_no_file(product, tmp_path):
    with (tmp_path / "log").open("w") as log:
        server = product.serve(log=log, log_level="info")
    check = server.finish(**CLAIM)
    server.client.feedback(check, "fake", "Zanzibar has none.")
    assert files_with(product, "Zanzibar")
    server.client.delete(check)
    assert files_with(product, "Zanzibar") == []

    server.http.get("/v1/checks/Zanzibar")
    old = server.client.check(**CLAIM | {"depth": "screen"})
    server.stop()
    logged = (tmp_path / "log").read_text()
    assert "Zanzibar" not in logged
    assert {"request", "stage finished"} <= {json.loads(line)["message"] for line in logged.splitlines()}

    server = product.serve(retention_days=1e-6)
    eventually(lambda: not files_with(product, "Zanzibar"))
    with pytest.raises(NotFound):
        server.client.get(old)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_full_disk_is_named_and_corrupts_nothing(product):
    with Path(os.devnull).open("w") as nowhere:
        server = product.serve("--no-jobs", log=nowhere)
    kept = server.client.check(**example("council-budget"))
    unwanted = server.client.check(**example("miracle-cure"))
    # Room for the database as it is, and for no more log.
    with closing(sqlite3.connect(product.home / "factlight.sqlite")) as database:
        (size,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    size = max(size, (product.home / "factlight.sqlite-wal").stat().st_size)
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    long = example("council-budget", text=example("council-budget")["text"] * 300)
    refused = server.http.post("/v1/checks", json=long)
    assert refused.status_code == 507 and "disk" in refused.json()["detail"]
    outcomes = server.http.post("/v1/batch", json={"checks": [example("council-budget"), long]}).json()
    assert (outcomes[0]["check"]["id"], outcomes[1]["problem"]["code"]) == (kept.id, "insufficient_storage")
    eventually(lambda: server.http.get("/v1/ready").status_code == 503)
    server.client.delete(unwanted)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
    assert server.http.get("/v1/ready").status_code == 204 and len(server.http.get("/v1/checks").json()) == 1
    assert server.client.get(kept) == kept and server.client.check(**long).status == "done"
    with closing(sqlite3.connect(product.home / "factlight.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_health_names_the_provider_and_cuda_is_never_silently_replaced(server):
    assert server.client.health().provider == "CPUExecutionProvider"
    done = server.product.run("check", "The bridge is shut.", device="cuda")
    assert done.returncode == 2 and "no CUDA" in done.stderr


def test_schemathesis_finds_no_server_error(product, tmp_path):
    server = product.serve("--no-jobs")
    options = ["--checks", "not_a_server_error", "--max-examples", "15", "--seed", "0", "--phases", "coverage,fuzzing"]
    # The stream of a check that no worker finishes never ends.
    command = ["schemathesis", "run", f"{server.url}/schema/openapi.json", "--exclude-path-regex", "events$", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_an_upload_is_its_keys_own_and_stays_while_a_check_is_about_it(product, tmp_path):
    server = product.serve("--no-jobs")
    ada, bo = (server.connect(product.run("keys", "add", name).stdout.strip()) for name in ("ada", "bo"))
    video = ada.upload(file := rolling(tmp_path / "ball.gif"))
    with pytest.raises(InvalidRequest, match="no uploaded video"):
        bo.check(title="A ball", video=video)
    first, second = (ada.check(title=title, video=video) for title in ("A ball", "A red ball"))
    bo.delete(bo.check(title="A ball", video=file))
    ada.delete(first)
    assert len(list((product.home / "uploads").iterdir())) == 1
    ada.delete(second)
    assert list((product.home / "uploads").iterdir()) == []


def test_removing_the_last_key_does_not_open_the_server(product):
    server = product.serve("--no-jobs")
    product.run("keys", "add", "ada")
    assert product.run("keys", "open").returncode == 2
    assert "factlight keys open" in product.run("keys", "remove", "ada").stderr
    assert server.http.get("/v1/checks").status_code == 401
    product.run("keys", "open")
    assert server.http.get("/v1/checks").status_code == 200


def test_a_delete_beside_a_reader_says_that_the_text_remains_and_erases_it_later(product):
    server = product.serve("--no-jobs")
    check = server.client.check(**CLAIM)
    with closing(sqlite3.connect(product.home / "factlight.sqlite", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM checks").fetchall()
        deleted = server.http.delete(f"/v1/checks/{check.id}", timeout=10)
        assert (deleted.status_code, deleted.json()["code"]) == (202, "not_erased_yet")
        assert server.client.check(**example("council-budget")).status == "done"
    eventually(lambda: not files_with(product, "Zanzibar"))


def test_a_removed_or_replaced_document_leaves_no_word_in_the_index(product, tmp_path):
    (other := tmp_path / "other.txt").write_text("The bridge is open.")
    (note := tmp_path / "note.txt").write_text("The ferry is called quixotry.")
    product.run("library", "add", note, other)
    assert files_with(product, "uixotr")
    note.write_text("The ferry is called zymurgy.")
    product.run("library", "add", note)
    assert not files_with(product, "uixotr") and files_with(product, "ymurg")
    product.run("library", "remove", note)
    assert not files_with(product, "ymurg")


def test_the_operator_gives_the_contact_once_for_all_processes(product, sources):
    settings = sources.settings | {"sources": "wikipedia", "contact": ""}
    server = product.serve(**settings)
    assert server.client.health().needs_contact
    assert "factlight sources contact" in server.finish(**CLAIM).warnings[0].message
    assert server.http.put("/v1/setup", json={"contact": "nobody"}).status_code == 400
    assert server.http.put("/v1/setup", json={"contact": "desk@herald.example"}).status_code == 200
    assert not server.client.health().needs_contact and server.finish(**CLAIM).warnings == []
    assert "desk@herald.example" in product.run("sources", "contact").stdout
    as_ada = {"Authorization": f"Bearer {product.run('keys', 'add', 'ada').stdout.strip()}"}
    assert server.http.put("/v1/setup", json={"contact": ""}, headers=as_ada).status_code == 403
