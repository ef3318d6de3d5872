"""A program as a user of the first release wrote it. Usage: program.py SERVER KEY"""

import asyncio
import io
import sys

import factlight
from factlight import AsyncClient, Client, Document

server, key = sys.argv[1:]
claim = "The Skerry Point ferry will run on electric power from June."
found = [Document(text="From June, the Skerry Point ferry will run on electric power.", url="https://ferry.example/")]

with Client(server, api_key=key) as client:
    check = client.check(kind="claim", title=claim, evidence=found, depth="evidence", private=True, refresh=True)
    states = list(client.stream(check))
    check = client.wait(check.id, timeout=60)
    print(check.verdict, check.basis, check.evidence.items[0].stance, check.citations[0].url, states[-1] == check)
    factlight.write_csv([client.get(check)], table := io.StringIO())
    print(len(table.getvalue().splitlines()), factlight.claim_review(check)["claimReviewed"] == claim)
    client.feedback(check, "fake", "It is July.")
    outcomes = client.batch([{"kind": "claim", "title": claim, "depth": "screen"}, {}])
    print(*(outcome.check.status if outcome.check else outcome.problem.code for outcome in outcomes))
    client.delete(check)


async def main():
    async with AsyncClient(server, api_key=key) as client:
        try:
            await client.get(check.id)
        except factlight.NotFound as error:
            print((await client.health()).status, error.code)


asyncio.run(main())
