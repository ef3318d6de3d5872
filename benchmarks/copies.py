"""How many edited copies of pictures and clips are found, and how many false matches are made.

Half the files of each ROWS (their `video` column) go into a library. Each of those is then checked under one edit, the
edits taking turns. So is each of the other half, which should match nothing.
"""

import argparse
import io
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from factlight_server.inputs.decoding import Frame, frames_each_second
from factlight_server.inputs.files.entries import LibraryEntry
from factlight_server.inputs.files.rows import read_rows
from factlight_server.inputs.files.stills import stills_in
from factlight_server.inputs.pictures import as_jpeg
from factlight_server.sources.candidate import Candidate
from factlight_server.store.database import open_database
from factlight_server.store.library import Library

Edit = Callable[[Image.Image, random.Random], Image.Image]


def cropped(picture: Image.Image, chance: random.Random) -> Image.Image:
    left, top, right, bottom = (chance.uniform(0.03, 0.17) * side for side in picture.size * 2)
    return picture.crop((left, top, picture.width - right, picture.height - bottom))


def mirrored(picture: Image.Image, _chance: random.Random) -> Image.Image:
    return ImageOps.mirror(picture)


def recompressed(picture: Image.Image, _chance: random.Random) -> Image.Image:
    return Image.open(io.BytesIO(as_jpeg(ImageOps.scale(picture, 0.6), 25)))


def captioned(picture: Image.Image, chance: random.Random) -> Image.Image:
    """A bar above the picture, and letters across it."""
    width, bar = picture.width, picture.height // 6
    framed = ImageOps.expand(picture, (0, bar, 0, 0), "white")
    pen, font = ImageDraw.Draw(framed), ImageFont.load_default(max(8, width // 16))
    pen.text((width // 30, bar // 5), "BREAKING: they hide this", "black", font)
    place = width // 12, chance.uniform(0.5, 0.88) * framed.height
    pen.text(place, "SHARE BEFORE IT IS GONE", "white", font, stroke_width=2, stroke_fill="black")
    return framed


EDITS: dict[str, list[Edit]] = {edit.__name__: [edit] for edit in (cropped, mirrored, recompressed, captioned)}
EDITS["all four"] = [cropped, mirrored, captioned, recompressed]


def edited(file: Path, edits: list[Edit]) -> list[Frame]:
    """A clip is also trimmed to its middle half."""
    frames = list(frames_each_second(file, 24))
    kept = []
    for seconds, picture in frames[len(frames) // 4 : len(frames) - len(frames) // 4]:
        chance = random.Random(file.name)
        for edit in edits:
            picture = edit(picture, chance)
        kept.append(Frame(seconds, picture))
    return kept


def measure(rows: Path, limit: int | None) -> None:
    files = sorted({rows.parent / row.text("video") for row in read_rows(rows)})[:limit]
    known, tried, found, false = set(files[::2]), Counter[str](), Counter[str](), []
    with tempfile.TemporaryDirectory() as home:
        library = Library(open_database(Path(home)))
        entries = [
            LibraryEntry(Candidate("", file.name, None, "", "library"), stills_in(file)) for file in sorted(known)
        ]
        library.add("originals", entries)
        began = time.perf_counter()
        for at, file in enumerate(files):
            name = list(EDITS)[at % len(EDITS)]
            matches = {one.document.title for one in library.originals(edited(file, EDITS[name]))}
            tried[name] += file in known
            found[name] += file.name in matches
            false += [f"{file.name} as {min(map(str, others))}"] if (others := matches - {file.name}) else []
    print(f"{rows.name}: {found.total()} of {tried.total()} copies found ({found.total() / tried.total():.1%})")
    print(*(f"  {name}: {found[name]} of {tried[name]}" for name in EDITS), sep="\n")
    print(
        f"  with a match to another file: {len(false)} of {len(files)} ({len(false) / len(files):.1%})",
        *false,
        sep="\n    ",
    )
    print(f"  {(time.perf_counter() - began) / len(files):.2f} s for each")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", type=Path)
    parser.add_argument("--limit", type=int)
    options = parser.parse_args()
    for table in options.rows:
        measure(table, options.limit)
