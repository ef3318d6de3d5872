"""Whether work survives killed workers, and memory many checks. Usage: endurance.py sqlite|postgresql|memory"""

import json
import random
import sys
import time
from collections import Counter
from contextlib import ExitStack
from tempfile import TemporaryFile

from common import fresh_product, serving
from load import megabytes, per_second, poster
from support.databases import Postgres, Redis
from support.fake_llm import FakeLlm
from support.product import eventually

JOBS, KILLS, CHECKS = 200, 20, 50_000


def killed_workers(database: str) -> None:
    """Each job has two stages. Midway, PostgreSQL and Redis crash and restart too."""
    with ExitStack() as stack:
        services = [stack.enter_context(kind()) for kind in (Postgres, Redis) if database == "postgresql"]
        log, llm = stack.enter_context(TemporaryFile("a+")), stack.enter_context(FakeLlm())
        product = stack.enter_context(fresh_product())
        shared = {"llm": llm.url, "final": "off", "panel_rounds": 0}
        shared |= {"database_url": services[0].new_database(), "redis_url": services[1].url} if services else {}
        client = product.serve("--no-jobs", **shared).client

        def job(number: int) -> str:
            claim = f"The ferry carried {number} people on Tuesday."
            return client.check(kind="claim", title=claim, evidence=[{"text": claim}], depth="panel").id

        def events(message: str) -> list[tuple[str, str]]:
            log.seek(0)
            lines = (json.loads(line) for line in log if line.startswith("{") and line.endswith("\n"))
            return [(line["check"], line["stage"]) for line in lines if line["message"] == message]

        ids, draw, stored = [], random.Random(0), []
        for kill in range(KILLS):
            ids += map(job, range(len(ids), len(ids) + JOBS // KILLS))
            before = len(events("stage started"))
            worker = product.work(log=log, log_level="info", **shared)
            eventually(lambda before=before: len(events("stage started")) > before)
            time.sleep(draw.uniform(0.2, 1.5))
            worker.kill()
            worker.wait()
            done = {(one, "evidence") for one in ids if client.get(one).evidence}
            done |= {(one, "panel") for one in ids if client.get(one).status == "done"}
            stored.append((len(events("stage started")), done))
            for service in services if kill == KILLS // 2 else []:
                service.stop()
                service.start()
        product.work(log=log, log_level="info", **shared)
        finished = sum(client.wait(one, timeout=300).basis == "panel" for one in ids)
        starts = events("stage started")
        again = {stage for at, done in stored for stage in starts[at:] if stage in done}
        twice = sum(count > 1 for count in Counter(events("stage finished")).values())
    print(f"{finished} of {JOBS} finished, and {twice} stages finished twice.")
    print(f"{len(starts) - 2 * JOBS} stages were cut short by {KILLS} kills, and {len(again)} finished ones ran again.")
    assert (finished, twice, len(again)) == (JOBS, 0, 0)


def many_checks() -> None:
    with serving() as server:
        post, step = poster(f"{server.url}/v1/checks"), CHECKS // 5
        for start in range(0, CHECKS, step):
            per_second(
                lambda number: post({"title": f"Story {number}", "depth": "screen"}), range(start, start + step), 4
            )
            print(f"After {start + step:,} distinct checks: {megabytes(server.process.pid):.0f} MB", flush=True)


if __name__ == "__main__":
    many_checks() if sys.argv[1] == "memory" else killed_workers(sys.argv[1])
