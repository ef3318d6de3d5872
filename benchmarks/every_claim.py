"""Drafts checked sentence by sentence against their own sources, with no LLM.

Usage: every_claim.py drafts FILE           summaries whose `sentences` are `supported` or not
       every_claim.py altered FILE COUNT    articles against themselves, with one number, name, date or negation changed
       every_claim.py speed FILE COUNT      600 words of an article, reworded, against it and two others
"""

import asyncio
import random
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import convert
from msgspec.structs import replace

from factlight import Check, CheckRequest, Document, Sentence
from factlight_server.check.cascade import Cascade
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.settings import read_settings

DRAFT_WORDS = 600
_MONTHS = ("January", "February", "April", "June", "July", "September", "October", "November", "December")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SURNAMES = ("Whitfield", "Okafor", "Lindqvist", "Romney", "Harris", "Castillo")
_CHANGEABLE = {
    "number": re.compile(r"(?<=[ $])(?!(?:19|20)\d\d\b)\d+(?:,\d{3})*(?= [a-z])"),
    "date": re.compile(rf"\b(?:{'|'.join(_MONTHS + _DAYS)}|(?<= )(?:19|20)\d\d)\b"),
    # Found without the product's own model: the second of two capitalised words, before a verb of saying.
    "name": re.compile(r"(?<=[a-z.] )[A-Z][a-z]{3,}(?=,? (?:said|says|told|wrote|has|was)\b)"),
    "negation": re.compile(r"(?<= )(?:is|was|has|will|did|does|are|were)(?: not)?(?= [a-z])"),
}


async def checked(cascade: Cascade, text: str, sources: list[Document]) -> Check:
    return await cascade.run(CheckRequest(text=text, evidence=sources, every_claim=True, own_evidence_only=True))


def covering(check: Check, start: int, end: int) -> list[Sentence]:
    return [one for one in check.sentences if one.start < end and start < one.start + len(one.text)]


async def drafts(cascade: Cascade, rows: list[Row]) -> None:
    outcomes: Counter[tuple[bool, str]] = Counter()
    for row in rows:
        check = await checked(cascade, row.text("text"), convert(row.fields["evidence"], list[Document]))
        for labelled in row.fields["sentences"]:
            start = row.text("text").index(labelled["text"])
            verdicts = {str(one.verdict) for one in covering(check, start, start + len(labelled["text"]))}
            worst = next(one for one in ("fake", "uncertain", "real", "None") if one in verdicts)
            outcomes[labelled["supported"], worst] += 1
    ticked = {
        side: outcomes[side, "real"] / sum(count for (label, _), count in outcomes.items() if label == side)
        for side in (True, False)
    }
    print("(supported, verdict):", dict(sorted(outcomes.items())))
    print(f"Balanced accuracy {50 * (ticked[True] + 1 - ticked[False]):.1f}")


def changes(rows: list[Row]) -> Iterator[tuple[str, str, re.Match[str], str]]:
    draw = random.Random(0)
    for number, row in enumerate(rows):
        kind = list(_CHANGEABLE)[number % len(_CHANGEABLE)]
        if found := list(_CHANGEABLE[kind].finditer(text := row.text("text"))):
            old = (match := draw.choice(found))[0]
            if kind == "negation":
                new = old.removesuffix(" not") if " " in old else f"{old} not"
            elif old[0].isdigit():
                value = int(old.replace(",", ""))
                new = str(value - draw.randint(1, 6)) if kind == "date" else f"{value * draw.choice((2, 3)) + 1:,}"
            else:
                others = next((names for names in (_MONTHS, _DAYS) if old in names), _SURNAMES)
                new = draw.choice([one for one in others if one != old])
            yield kind, text, match, new


async def altered(cascade: Cascade, rows: list[Row], count: int) -> None:
    """The draft is the paragraph with the change."""
    outcomes: Counter[tuple[str, str]] = Counter()
    untouched: Counter[str | None] = Counter()
    for kind, text, old, new in list(changes(rows))[:count]:
        start = max(text.rfind("\n", 0, old.start()) + 1, text.rfind(". ", 0, max(0, old.start() - 300)) + 1)
        rest = re.match(r".{0,150}\S*(?:.*?\.(?= )|.*)", text[old.end() :])[0]
        check = await checked(cascade, text[start : old.start()] + new + rest, [Document(text=text)])
        changed = covering(check, old.start() - start, old.start() - start + len(new))
        verdicts = {one.verdict for one in changed}
        outcome = "crossed" if "fake" in verdicts else "held" if "uncertain" in verdicts else "passed"
        outcomes[kind, outcome] += 1
        untouched.update(one.verdict for one in check.sentences if one not in changed)
        if outcome == "passed":
            print(f"Passed {old[0]} -> {new}: {[(one.text, one.reason.message) for one in changed]}")
    print("(kind, outcome):", dict(sorted(outcomes.items())))
    print("Untouched sentences:", dict(untouched))


async def speed(cascade: Cascade, rows: list[Row], count: int) -> None:
    """A sentence in its source's very words needs no model, so each gets other words."""
    long = [row.text("text") for row in rows if len(row.text("text").split()) > DRAFT_WORDS]
    firsts, wholes = [], []

    async def note(state: Check) -> None:
        if len(firsts) == len(wholes) and any(one.verdict for one in state.sentences):
            firsts.append(time.perf_counter() - started)

    for at in range(count + 1):
        draft = re.sub(r"(?<=[a-z])\.(?=\s|$)", ", in fact.", " ".join(long[at].split(" ")[:DRAFT_WORDS]))
        sources = [Document(text=text) for text in long[at : at + 3]]
        started = time.perf_counter()
        await cascade.run(CheckRequest(text=draft, evidence=sources, every_claim=True, own_evidence_only=True), note)
        wholes.append(time.perf_counter() - started)
    # The first run loads the models.
    for name, seconds in (("First result", firsts[1:]), ("Whole draft", wholes[1:])):
        print(f"{name}: median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s")


async def main(task: str, file: str, *counts: str) -> None:
    cascade = Cascade(replace(read_settings(), llm="off"), None)
    rows = read_rows(Path(file))
    try:
        await (
            drafts(cascade, rows)
            if task == "drafts"
            else {"altered": altered, "speed": speed}[task](cascade, rows, int(counts[0]))
        )
    finally:
        await cascade.close()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
