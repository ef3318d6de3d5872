"""Parts claims from their evidence, so that a check has to search for it.

It writes FOLDER/documents.jsonl, for `factlight library add`, and FOLDER/claims.jsonl, for `factlight eval`.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import msgspec

from factlight_server.inputs.files.rows import read_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()

    # The library keeps one document for an address, and several claims quote the same page.
    pages: dict[tuple[str, str], list[str]] = defaultdict(list)
    claims = []
    for row in read_rows(options.claims):
        claims.append({name: row.text(name) for name in ("id", "kind", "title", "label")})
        for document in row.fields["evidence"]:
            pages[document["url"], document.get("title", "")] += document["text"].split("\n\n")
    documents = [
        {"url": url, "title": title, "text": "\n\n".join(dict.fromkeys(parts))} for (url, title), parts in pages.items()
    ]

    options.folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (("documents", documents), ("claims", claims)):
        (options.folder / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(rows))
    print(f"{len(claims)} claims and {len(documents)} documents")


if __name__ == "__main__":
    main()
