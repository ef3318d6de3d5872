"""Holds a draft back unless its sources support it. Usage: before_publishing.py DRAFT SOURCE...

Each file is plain text, and the draft's first line is its headline. Exits with 0 to publish, 1 to hold, 2 on an error.
"""

import sys
from pathlib import Path

from factlight import Client, Document, FactlightError


def main(draft: Path, *sources: Path) -> int:
    title, _, text = draft.read_text(encoding="utf-8").partition("\n")
    evidence = [Document(title=source.name, text=source.read_text(encoding="utf-8")) for source in sources]
    try:
        with Client() as client:
            # A well-written draft passes the screen whatever it says, so the depth forces the evidence stage.
            check = client.wait(client.check(title=title, text=text, evidence=evidence, depth="evidence", private=True))
    except FactlightError as error:
        print(error, file=sys.stderr)
        return 2
    print(f"{check.verdict}: {check.justification}")
    for citation in check.citations:
        print(f"  {citation.title or citation.url}: {citation.quote}")
    return 0 if check.verdict == "real" else 1


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
