"""How often Wikipedia's search finds a claim's own page. Usage: wikipedia_search.py CLAIMS [MORE_PAGES...]

A stand-in on loopback holds the pages that the rows cite. Like the real search, it wants every word of a query.
"""

import asyncio
import sys
from collections import defaultdict
from pathlib import Path

from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.models.catalog import ENCODER, NAMES
from factlight_server.models.loader import Models
from factlight_server.settings import Settings, read_settings
from factlight_server.sources.search.query import query_for
from factlight_server.sources.search.web import Web
from factlight_server.text.words import stem, words

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.loopback import Asked, Loopback

FIRST = 3


class StandIn:
    def __init__(self, rows: list[Row]) -> None:
        texts = defaultdict(set)
        for page in (page for row in rows for page in row.fields["evidence"]):
            texts[page["url"], page["title"]].add(page["text"])
        self.pages = [
            {"pageid": number, "fullurl": url, "title": title, "extract": "\n".join(sorted(parts))}
            for number, ((url, title), parts) in enumerate(texts.items())
        ]
        self.stems = [[stem(word) for word in words(f"{page['title']} {page['extract']}")] for page in self.pages]

    def answer(self, asked: Asked) -> object:
        if "gsrsearch" not in asked.query:
            return {"query": {"pages": [self.pages[int(asked.query["pageids"])]]}} if "pageids" in asked.query else {}
        wanted = {stem(word) for word in words(asked.query["gsrsearch"])}
        hits = [(sum(map(own.count, wanted)), at) for at, own in enumerate(self.stems) if wanted <= set(own)]
        best = [self.pages[at] for _, at in sorted(hits, reverse=True)[: int(asked.query["gsrlimit"])]]
        found = [page | {"index": at, "extract": page["extract"][:600]} for at, page in enumerate(best)]
        return {"query": {"pages": found}} if found else {}


async def main(claims: list[Row], others: list[Row]) -> None:
    models, found = Models(read_settings()), 0
    encoder, tagger = await models.load(ENCODER), await models.load(NAMES)
    with Loopback((stand_in := StandIn(claims + others)).answer) as server:
        for row in claims:
            # A new one for each claim, so that the rate limit starts afresh.
            web = Web(Settings(sources="wikipedia", wikipedia_url=server.url, contact="someone@factlight.example"))
            query = query_for(row.text("title"), encoder, tagger)
            documents = (await web.find(await web.begin(), query)).documents
            await web.close()
            if row.fields["evidence"][0]["url"] in [document.url for document in documents[:FIRST]]:
                found += 1
            else:
                print(f"Missed {row.fields['evidence'][0]['title']}: {query}", file=sys.stderr)
        searches = sum("gsrsearch" in asked.query for asked in server.asked) / len(claims)
    print(f"Among {len(stand_in.pages)} pages, the right one is in the first {FIRST} for {found / len(claims):.1%}.")
    print(f"A claim takes {searches:.1f} searches.")


if __name__ == "__main__":
    asyncio.run(main(read_rows(Path(sys.argv[1])), [row for name in sys.argv[2:] for row in read_rows(Path(name))]))
