"""Claims with a label and their evidence, made from stance pairs. Usage: stance_claims.py PAIRS COUNT

Half are real: their passages support them and none contradicts. The fake ones are the other way round.
Each has the `justification` of a judge that cites the right passage, so `factlight train final` can read the rows too.
"""

import json
import random
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path

from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.text.quoting import quoted

PASSAGES = 4


def main(file: Path, count: int) -> None:
    claims: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in read_rows(file):
        # FEVER Symmetric has a world in which each claim is true and one in which it is false.
        world = row.text("stance") if row.text("set") == "fever-symmetric" else ""
        claims[row.text("title"), world].append(row)
    sides: dict[str, list[dict[str, object]]] = {"real": [], "fake": []}
    for (title, _), rows in claims.items():
        stances = {row.text("stance") for row in rows} - {"unrelated"}
        if len(stances) == 1:
            label = "real" if stances == {"supports"} else "fake"
            telling_first = sorted(rows, key=lambda row: row.text("stance") == "unrelated")
            evidence = [{"text": row.text("evidence")} for row in telling_first[:PASSAGES]]
            reason = " ".join([quoted(evidence[0]["text"]), *(one["text"][:220] for one in evidence[1:2])])
            sides[label].append({"label": label, "title": title, "evidence": evidence, "justification": reason})
    draw = random.Random(0)
    for claim in chain(*zip(*(draw.sample(side, count // 2) for side in sides.values()), strict=True)):
        print(json.dumps(claim))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
