"""Several processes on real PostgreSQL and Redis."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis
from support.databases import Postgres, Redis, age_heartbeats
from support.product import Product, eventually, example, held_at_the_judge

from factlight import NotFound, RateLimited

KEY = "sesame"


@pytest.fixture(scope="module")
def newsroom(models, tmp_path_factory, _llm_server):
    """Two servers that run no jobs, and a worker."""
    with Postgres() as postgres, Redis() as cache, Product(tmp_path_factory.mktemp("home"), models) as product:
        product.postgres, product.redis = postgres, cache
        product.shared = {"database_url": postgres.new_database(), "redis_url": cache.url, "llm": _llm_server.url}
        product.shared["api_key"] = KEY
        with ThreadPoolExecutor(3) as pool:
            worker = pool.submit(product.work, **product.shared)
            product.servers = list(pool.map(lambda _: product.serve("--no-jobs", **product.shared), range(2)))
        product.worker = worker.result()
        product.clients = [server.connect(KEY, retries=6) for server in product.servers]
        yield product


def test_a_hundred_identical_requests_to_two_servers_start_one_job(newsroom, llm):
    story = example("bridge", title="The Harrowmere bridge has collapsed, say residents")
    with ThreadPoolExecutor(100) as pool:
        (check_id,) = set(pool.map(lambda at: newsroom.clients[at % 2].check(**story).id, range(100)))
    first, second = (client.wait(check_id) for client in newsroom.clients)
    assert first == second and first.basis == "panel"
    assert sum("Headline:" in prompt for prompt in llm.prompts) == 1


def test_the_library_is_searched_by_words(newsroom, tmp_path):
    rows = [{"text": "The Quillon dam was\0 rebuilt in 1987.", "url": "https://dams.example/a"}, {"text": "Rain fell."}]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    assert newsroom.run("library", "add", tmp_path / "rows.json", **newsroom.shared).returncode == 0
    found = newsroom.run("library", "search", 'Was the singer\'s cat named "Quillon" & | !', **newsroom.shared).stdout
    assert "dams.example" in found and "Rain" not in found


def test_a_rate_limit_is_shared_by_the_servers(newsroom):
    key = newsroom.run("keys", "add", "desk", "--per-minute", 2, **newsroom.shared).stdout.strip()
    clients = [server.connect(key, retries=0) for server in newsroom.servers]
    eventually(lambda: time.time() % 60 < 52)
    for client in clients:
        client.check(**example("council-budget"))
    with pytest.raises(RateLimited):
        clients[0].check(**example("council-budget"))


def test_a_deleted_checks_text_is_in_no_table_and_no_cache(newsroom, llm):
    def stored():
        everything = newsroom.postgres.dump(newsroom.shared["database_url"])
        with redis.from_url(newsroom.redis.url) as cache:
            everything += b"".join(cache.get(name) or b"" for name in cache.scan_iter())
        return b"Zanzibar" in everything or b"Zanzibar".hex().encode() in everything

    one, other = newsroom.clients
    story = example("ferry", title="The Zanzibar ferry will run on electric power", depth="evidence")
    check = one.wait(one.check(**story))
    one.feedback(check, "fake", "Zanzibar\0 has no such ferry.")
    assert one.check(**story).id == check.id and stored()
    other.delete(check)
    assert not stored()
    with pytest.raises(NotFound):
        one.get(f"{check.id}\0")


def test_restarts_of_both_databases_lose_nothing(newsroom, llm):
    one, other = newsroom.clients
    check = held_at_the_judge(one, llm)
    newsroom.redis.stop()
    assert other.check(**example("council-budget")).verdict == "real"
    newsroom.postgres.stop()
    llm.may_judge.set()
    http = newsroom.servers[0].http
    refused = http.post("/v1/checks", json=example("ferry"), headers={"Authorization": f"Bearer {KEY}"})
    assert (refused.status_code, http.get("/v1/ready").status_code, http.get("/v1/health").status_code) == (
        503,
        503,
        200,
    )
    newsroom.postgres.start()
    newsroom.redis.start()
    assert other.wait(check.id, timeout=120).basis == "panel"
    assert sum("Headline:" in prompt for prompt in llm.prompts) == 1
    assert one.wait(one.check(**example("ferry", depth="evidence", refresh=True))).verdict == "real"


def test_a_dead_workers_job_is_taken_over_at_its_stage(newsroom, llm):
    check = held_at_the_judge(newsroom.clients[0], llm)
    newsroom.worker.kill()
    age_heartbeats(newsroom.shared["database_url"])
    newsroom.worker = newsroom.work(**newsroom.shared)
    llm.may_judge.set()
    assert newsroom.clients[1].wait(check.id, timeout=120).basis == "panel"
    assert sum("Headline:" in prompt for prompt in llm.prompts) == 1


def test_a_check_that_keeps_losing_its_worker_fails(newsroom, llm):
    check = held_at_the_judge(newsroom.clients[0], llm)
    with psycopg.connect(newsroom.shared["database_url"]) as database:
        database.execute("UPDATE checks SET workers_lost = 24 WHERE id = %s", [check.id])
    newsroom.worker.kill()
    age_heartbeats(newsroom.shared["database_url"])
    eventually(lambda: newsroom.clients[1].get(check.id).status == "failed")
    assert "stopped 25 times" in newsroom.clients[1].get(check.id).warnings[-1].message
