"""How many of the pairs of posts that are grouped share a fact check. Usage: grouping.py POSTS [FACT_CHECKS]"""

import sys
from itertools import combinations
from pathlib import Path

from common import fresh_product
from support.product import eventually

from factlight_server.inputs.files.rows import read_rows


def main(file: Path, library: list[str]) -> None:
    # A post whose fact check was removed cannot be scored.
    rows = [row for row in read_rows(file) if row.text("match")]
    with fresh_product() as product:
        for path in library:
            assert product.run("library", "add", path, threads=0).returncode == 0
        client = product.serve(threads=0).client
        matches = {
            client.check(kind="claim", title=row.text("title"), depth="screen").id: row.text("match") for row in rows
        }
        eventually(lambda: all(one.group for one in client.checks()))
        posts = [(one.group, matches[one.id]) for one in client.checks()]
    pairs = [(first[0] == second[0], first[1] == second[1]) for first, second in combinations(posts, 2)]
    grouped, alike = (sum(pair[at] for pair in pairs) for at in (0, 1))
    print(f"Of {grouped} grouped pairs, {sum(map(all, pairs))} share a fact check. In all, {alike} pairs do.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
