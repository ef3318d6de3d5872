"""What the check of quotations lets through, with stand-ins for an endpoint. Usage: quoting_judge.py TRIVIA_FILE ROWS

The right judge quotes a row's gold sentences. The wrong ones give the other verdict: by a sentence that they make up,
by a sentence of another page that is sent along, or by the gold sentences themselves.
"""

import asyncio
import gzip
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import common  # noqa: F401
from msgspec.structs import replace
from support.fake_llm import FakeLlm

from factlight import CheckRequest, Document
from factlight_server.check.cascade import Cascade
from factlight_server.settings import read_settings

OTHER = {"real": "fake", "fake": "real"}


def rows_of(file: Path, count: int) -> list[dict[str, Any]]:
    rows = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
    return rows[:: max(1, len(rows) // count)]


async def main(rows: list[dict[str, Any]]) -> None:
    found: dict[str, Counter[bool | None]] = {}
    with FakeLlm() as llm:
        cascade = Cascade(replace(read_settings(), llm=llm.url), None)
        cascade.method = replace(cascade.method, rounds=0, persuasion=False, final="off")
        for at, row in enumerate(rows):
            stranger = next(one for one in rows[at:] + rows if one["evidence"][0]["url"] != row["evidence"][0]["url"])
            documents = [Document(**one) for one in (*row["evidence"], *stranger["evidence"])]
            request = CheckRequest(kind="claim", title=row["title"], evidence=documents, depth="panel")
            judges = {
                "silent": ("uncertain", []),
                "right": (row["label"], row["gold"]),
                "wrong, made up": (OTHER[row["label"]], [f"Records show otherwise: {row['title']}"]),
                "wrong, other page": (OTHER[row["label"]], stranger["gold"]),
                "wrong, gold": (OTHER[row["label"]], row["gold"]),
            }
            for name, (verdict, sentences) in judges.items():
                quotes = [{"number": number, "words": words} for words in sentences for number in (1, 2)]
                llm.values = {"verdict": verdict, "quotes": quotes, "evidence": []}
                given = (await cascade.run(request)).verdict
                found.setdefault(name, Counter())[None if given == "uncertain" else given == row["label"]] += 1
        await cascade.close()
    for name, counts in found.items():
        print(f"{name:18} right {counts[True] / len(rows):6.1%}   wrong {counts[False] / len(rows):6.1%}")


if __name__ == "__main__":
    asyncio.run(main(rows_of(Path(sys.argv[1]), int(sys.argv[2]))))
