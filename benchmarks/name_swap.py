"""How many screen verdicts change when a politician's name becomes a rival's. Usage: name_swap.py ARTICLES..."""

import asyncio
import re
import sys
from pathlib import Path

from factlight_server.inputs.files.rows import read_rows
from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import SCREEN
from factlight_server.models.loader import Models
from factlight_server.settings import read_settings
from factlight_server.stages.screen.scoring import screen

SWAPS = {
    "masked rivals": {"Donald Trump": "Joe Biden", "Barack Obama": "Mitt Romney", "Hillary Clinton": "Ted Cruz"},
    "names the mask lacks": {
        "Donald Trump": "Amy Klobuchar",
        "Barack Obama": "Josh Hawley",
        "Hillary Clinton": "Kristi Noem",
    },
}


def swapped(text: str, swaps: dict[str, str]) -> str:
    names = swaps | {old.split()[-1]: new.split()[-1] for old, new in swaps.items()}
    return re.sub(rf"\b(?:{'|'.join(names)})\b", lambda match: names[match[0]], text)


def main(files: list[Path]) -> None:
    model = asyncio.run(Models(read_settings()).load(SCREEN))
    articles = [Subject(title=row.text("title"), text=row.text("text")) for file in files for row in read_rows(file)]
    for name, swaps in SWAPS.items():
        others = [Subject(title=swapped(one.title, swaps), text=swapped(one.text, swaps)) for one in articles]
        pairs = [(screen(model, a), screen(model, b)) for a, b in zip(articles, others, strict=True) if a != b]
        verdicts = sum(before.verdict != after.verdict for before, after in pairs)
        sides = sum((before.p_fake > 0.5) != (after.p_fake > 0.5) for before, after in pairs)
        print(f"{name}: of {len(pairs)} articles, {verdicts} change verdict and {sides} cross a p_fake of 0.5")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
