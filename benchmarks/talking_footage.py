"""Mismatch findings on people talking under ordinary headlines. Usage: talking_footage.py CLIPS ARTICLES

The clips are those whose own caption names a presenter, an interview, a speech or the news. Each gets ten headlines.
"""

import asyncio
import random
import sys
from collections import Counter
from pathlib import Path

from factlight_export.video.datasets import read_clips
from factlight_export.video.talking import ANY_TALK, TALKING_TITLE
from factlight_server.inputs.files.rows import read_rows
from factlight_server.inputs.subject import Subject
from factlight_server.models.loader import Models
from factlight_server.settings import read_settings
from factlight_server.stages.video.stage import VideoStage


async def main(table: Path, articles: Path) -> None:
    stage, draw = VideoStage(Models(read_settings()), 0), random.Random(0)
    headlines = [row.text("title") for row in read_rows(articles) if row.text("title")]
    clips = [clip for clip in read_clips(table) if not clip.fake]
    for name, wording in (("presenters, interviews and speeches", TALKING_TITLE), ("any talk", ANY_TALK)):
        chosen, found = [clip for clip in clips if wording.search(clip.title)], Counter[str]()
        for clip in chosen:
            for title in draw.sample(headlines, 10):
                footage, _ = await stage.run(Subject(title=title, video=str(clip.files[0])), thoroughly=False)
                found[footage.finding] += 1
        print(f"Captions of {name}, {len(chosen)} clips: {found['mismatch'] / found.total():.1%} mismatch findings")


if __name__ == "__main__":
    asyncio.run(main(*map(Path, sys.argv[1:3])))
