"""Lists and grouping with many checks in PostgreSQL. Usage: many_checks.py [COUNT]"""

import sys
import time
from statistics import median

import msgspec
from common import fresh_product
from support.databases import Postgres, execute
from support.product import eventually

from factlight_server.store.database import open_database

# Every fifth check is a recheck, and a group has ten. Half of them are of one key, whose lists are timed.
FILL = [
    """INSERT INTO checks (id, fingerprint, subject, result, created_at, reusable_until, owner)
    SELECT 'c' || n, 'f' || n, :subject, :result, :start + n, 0, CASE WHEN n / 10 % 2 = 0 THEN '' ELSE 'other' END
    FROM generate_series(0, :count - 1) n""",
    """INSERT INTO check_index (check_id, owner, created_at, item, question, kind, status, verdict, basis, badge, words,
      topic, is_recheck, group_id)
    SELECT 'c' || n, CASE WHEN n / 10 % 2 = 0 THEN '' ELSE 'other' END, :start + n, 'i' || (n - (n % 5 = 4)::int), '',
      'claim', 'done', v, 'screen', v, 'the harbour ' || left(md5(n::text), 8) || ' closed', md5(n::text), n % 5 = 4,
      1000 + n / 10
    FROM generate_series(0, :count - 1) n,
      LATERAL (SELECT (ARRAY['real', 'fake', 'uncertain'])[1 + n % 3] v) verdicts""",
    """INSERT INTO claim_groups (id, owner, fact_check, latest, sightings, first_seen, last_seen, spread)
    SELECT 1000 + n, CASE WHEN n % 2 = 0 THEN '' ELSE 'other' END, '', 'c' || (10 * n + 9), 8, :start + 10 * n,
      :start + 10 * n + 9, 1 + random() FROM generate_series(0, :count / 10 - 1) n""",
    """INSERT INTO group_samples (check_id, words, vector)
    SELECT 'c' || (10 * n), 'the harbour closed', :vector FROM generate_series(0, :count / 10 - 1) n""",
    "ANALYZE",
]
FILTERS = ["", "badge=fake", "badge=failed", "changed=true", "kind=video", "q=harbour", "q=c4ca4238", "q=nowhere"]


def milliseconds(work) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def main(count: int) -> None:
    with Postgres() as postgres, fresh_product() as product:
        open_database(product.home, url := postgres.new_database()).dispose()
        server = product.serve(database_url=url, threads=0)
        sample = server.client.check(kind="claim", title="The harbour closed.", depth="screen")
        values = {"subject": b"{}", "result": msgspec.json.encode(sample), "vector": bytes(768)}
        for statement in FILL:
            execute(url, statement, count=count, start=time.time() - count - 60, **values)
        for route in ("checks", "items", "groups"):
            paths = {one: f"/v1/{route}?{one}" for one in FILTERS}
            times = {
                one: median(milliseconds(lambda path=path: server.http.get(path).raise_for_status()) for _ in range(7))
                for one, path in paths.items()
            }
            print(route, *(f"{one or 'all'}: {took:.0f} ms" for one, took in times.items()), sep="  ", flush=True)
        waiting = "SELECT count(*) FROM check_index WHERE group_id IS NULL"

        def place(numbers: range) -> None:
            for number in numbers:
                server.client.check(kind="claim", title=f"The ferry to pier {number} was sold.", depth="screen")
            eventually(lambda: not execute(url, waiting)[0][0])

        # The first loads the groups' vectors.
        place(range(1))
        print(f"Screening a claim and placing it in a group: {milliseconds(lambda: place(range(1, 101))) / 100:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
