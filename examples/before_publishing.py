"""Holds a draft back unless its sources support each of its claims. Usage: before_publishing.py DRAFT SOURCE...

Each file is plain text, and the draft's first line is its headline. Exits with 0 to publish, 1 to hold, 2 on an error.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from factlight import Check, Client, Document, FactlightError

# A sentence may go unchecked because it states no fact. Any other reason holds the draft.
STATES_NO_FACT = {"opinion", "question", "greeting", "no_claim"}
LABELS = {"fake": "Contradicted", "uncertain": "Unsupported", None: "Not checked"}


def faults(check: Check) -> Iterator[str]:
    # Of a draft that is only a headline, the sentences are the headline's.
    has_body = all(sentence.field == "text" for sentence in check.sentences)
    if has_body and check.claim and check.evidence and check.evidence.verdict != "real":
        reasons = [item.reason.message for item in check.evidence.items if item.reason]
        yield "\n  ".join([f"{LABELS[check.evidence.verdict]} headline: {check.title}", *reasons])
    for sentence in check.sentences:
        if sentence.verdict != "real" and (sentence.verdict or sentence.reason.code not in STATES_NO_FACT):
            quotes = [f"{citation.title}: {citation.quote}" for citation in sentence.citations]
            yield "\n  ".join([f"{LABELS[sentence.verdict]}: {sentence.text}", sentence.reason.message, *quotes])


def main(draft: Path, *sources: Path) -> int:
    try:
        title, _, text = draft.read_text(encoding="utf-8-sig").strip().partition("\n")
        evidence = [Document(title=source.name, text=source.read_text(encoding="utf-8-sig")) for source in sources]
        with Client() as client:
            started = client.check(
                title=title,
                text=text,
                evidence=evidence,
                every_claim=True,
                own_evidence_only=True,
                depth="evidence",
                private=True,
            )
            check = client.wait(started)
    except (FactlightError, OSError, UnicodeError) as error:
        print(error, file=sys.stderr)
        return 2
    found = list(faults(check))
    states_nothing = any(warning.code == "nothing_to_check" for warning in check.warnings)
    is_held = bool(found) or not (check.verdict == "real" or states_nothing)
    print(f"{check.verdict}: {check.justification}", *found, "Hold it." if is_held else "Publish it.", sep="\n")
    return int(is_held)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    sys.exit(main(*map(Path, sys.argv[1:])))
