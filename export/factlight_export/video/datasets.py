"""Labelled videos: FakeSV, FakeTT and FakeVV as their makers hand them out, or any table with a `video` column."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.inputs.files.text import read_text
from factlight_server.inputs.files.videos import comments_in, file_named

_LABELS = {"假": "fake", "真": "real", "fake": "fake", "real": "real"}
_DEBUNKS = ("辟谣", "debunk")
_PARTS = ("train", "val", "test")
_HELD_OUT = 0.15
_FAKEVV_TITLE = re.compile(r"title\W{0,3}:[ \t]*(.+)", re.IGNORECASE)
_FAKEVV_ANSWER = re.compile(r"<answer>\s*(yes|no)\b", re.IGNORECASE)


class Clip(NamedTuple):
    id: str
    fake: bool
    title: str
    # One video, or its frames.
    files: tuple[Path, ...]
    transcript: str = ""
    screen_text: str = ""
    comments: tuple[str, ...] = ()
    published: float | None = None
    part: str | None = None
    # The round of reading whose frames are scored.
    round: int = 0


class Parts(NamedTuple):
    train: list[Clip]
    val: list[Clip]
    test: list[Clip]


def read_clips(table: Path, videos: Path | None = None) -> list[Clip]:
    """`videos` holds the files, if they are not beside the table."""
    folder, listed = videos or table.parent, _listed_parts(table.parent)
    found = (_fakevv(row, folder) if "messages" in row.fields else _clip(row, folder) for row in read_rows(table))
    clips = [clip._replace(part=listed.get(clip.id)) for clip in found if clip]
    if not clips:
        raise InvalidInput(f"{table}: no row is labelled real or fake.")
    # The split files leave some rows out on purpose.
    return [clip for clip in clips if clip.part] or clips


def split(clips: Sequence[Clip]) -> Parts:
    """By the split files, else by time, else by a hash of the video. The last 15% are for the test."""
    if all(clip.part for clip in clips):
        return Parts(*([clip for clip in clips if clip.part == part] for part in _PARTS))
    dated = all(clip.published is not None for clip in clips)
    order = {
        clip.files: clip.published or 0 if dated else zlib.crc32(clip.files[0].name.encode()) for clip in clips[::-1]
    }
    # All of a video's rows stay together.
    ranks = {files: rank for rank, files in enumerate(sorted(order, key=lambda files: order[files]))}
    held = round(len(ranks) * _HELD_OUT)
    bounds = (0, len(ranks) - 2 * held, len(ranks) - held, len(ranks))
    return Parts(*([one for one in clips if bounds[at] <= ranks[one.files] < bounds[at + 1]] for at in range(3)))


def _listed_parts(folder: Path) -> dict[str, str]:
    files = ((part, file) for part in _PARTS for file in sorted(folder.glob(f"**/vid_time3_{part}.txt")))
    return {name: part for part, file in files for name in read_text(file).split()}


def _clip(row: Row, folder: Path) -> Clip | None:
    if (annotation := row.text("annotation").lower()) in _DEBUNKS:
        return None
    label = _LABELS.get(annotation) or row.label()
    if label not in ("real", "fake"):
        return None
    name = row.text("video_id") or row.text("id")
    if not (title := row.text("title") or row.text("description") or row.text("keywords")):
        raise row.error("needs a `title`")
    if not (row.text("video") or row.text("video_id")):
        raise row.error("needs a `video`, the name of its file")
    folders = [folder] if row.text("video") else [folder, folder / "videos", folder / "video"]
    keywords = [row.text("keywords")] if row.text("keywords") not in ("", title) else []
    return Clip(
        id=name,
        fake=label == "fake",
        title=title,
        files=(file_named(row, row.text("video") or f"{name}.mp4", *folders),),
        transcript=row.text("transcript"),
        screen_text=row.text("ocr") or row.text("screen_text"),
        comments=(*keywords, *comments_in(row)),
        published=_published(row),
    )


def _published(row: Row) -> float | None:
    column = next((name for name in ("publish_time", "publish_time_norm", "date") if name in row.fields), "date")
    if re.fullmatch(r"\d{10}|\d{13}", written := row.text(column)):
        return float(written[:10])
    day = row.date(column)
    return (day - day.replace(1970, 1, 1)).total_seconds() if day else None


def _fakevv(row: Row, folder: Path) -> Clip:
    try:
        asked, *_, answered = (turn["content"] for turn in row.fields["messages"] if turn["role"] != "system")
        title, answer = _FAKEVV_TITLE.search(asked), _FAKEVV_ANSWER.search(answered)
        names = [Path(*Path(image).parts[-2:]) for image in row.fields["images"]]
    except (KeyError, TypeError, ValueError) as error:
        raise row.error("a FakeVV row needs `messages`, with a question and its answer, and `images`") from error
    if not (title and answer and names):
        raise row.error("found no `Title:` in the question, no <answer> of Yes or No, or no frames")
    files = tuple(file_named(row, str(name), folder) for name in names)
    return Clip(names[0].parent.name, answer[1].lower() == "yes", title[1].strip(), files)
