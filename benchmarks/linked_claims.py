"""Invented claims that take two documents. Usage: linked_claims.py FOLDER [COUNT]

It writes the claims, and their pages as a file for the library and as a Kiwix file. Then, with `--without-evidence`
and either file as `--library`, `factlight eval --depth panel` shows what the personas' second search adds.
"""

import json
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.kiwix import write_zim

# The first page, the second, and the claim. A is the subject, B the link, and C what is claimed of it.
KINDS = [
    ("{A} Mills was founded by {P}.", "{P} was born in {C}.", "The founder of {A} Mills was born in {C}."),
    ("{A} Rising is a novel by {P}.", "{P} died in {year}.", "The author of {A} Rising died in {year}."),
    ("{A} College is in the town of {B}.", "{B} lies on the River {C}.", "{A} College is in a town on the River {C}."),
    ("{A} Bridge was designed by {P}.", "{P} studied in {C}.", "{A} Bridge's designer studied in {C}."),
    (
        "{A} Ferries is owned by {B} Group.",
        "{B} Group was founded in {year}.",
        "The owner of {A} Ferries was founded in {year}.",
    ),
]
FILLER = "Little else is recorded from the early years. Several later accounts survive in the county archive."


def main(folder: Path, count: int) -> None:
    draw = random.Random(count)

    def name() -> str:
        parts = [
            "Bar Kel Tor Ves Dun Mar Hol Ren Cal Wyn Ash Pen",
            "a e i o en ar il",
            "wick ford mere ton dale by mont",
        ]
        return "".join(draw.choice(part.split()) for part in parts)

    pages, rows = {}, []
    for number in range(count):
        first, second, claim = KINDS[number % len(KINDS)]
        person = f"{draw.choice(['Edith', 'Tomas', 'Ruth', 'Anil', 'Greta'])} {name()}"
        facts = {"A": name(), "B": name(), "C": name(), "P": person, "year": draw.randrange(1850, 1990)}
        for page in (first, second):
            title = page.partition(" was ")[0].partition(" is ")[0].partition(" lies ")[0]
            title = title.partition(" died ")[0].partition(" studied ")[0]
            pages[title.format(**facts)] = f"{page.format(**facts)} {FILLER}"
        is_true = number % 2 == 0
        told = facts if is_true else facts | {"C": name(), "year": facts["year"] + 9}
        rows.append({"title": claim.format(**told), "label": "real" if is_true else "fake"})
    folder.mkdir(parents=True, exist_ok=True)
    documents = [{"title": title, "text": text} for title, text in pages.items()]
    for file, lines in (("claims.jsonl", rows), ("pages.jsonl", documents)):
        (folder / file).write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    write_zim(folder / "pages.zim", [(title, f"<p>{text}</p>") for title, text in pages.items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 40)
