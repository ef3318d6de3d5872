"""The pictures of a check that are looked for in the library, and how a copy is shown."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from PIL import Image

from factlight import Copy, FramePair
from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import Frame, frames_each_second
from factlight_server.inputs.likeness import Original
from factlight_server.inputs.pictures import as_data_url, bytes_of, load_picture
from factlight_server.inputs.subject import Subject

_MAX_FRAMES_OF_A_FILE = 24
_MAX_FRAMES_SENT = 8
_MAX_PAIRS = 3
_THUMBNAIL = 240


def pictures_in(subject: Subject) -> Iterator[Frame]:
    """One that cannot be read is passed over, since the stage that examines it says so."""
    frames = list(zip_longest(subject.frame_times, subject.frames))
    step = -(-len(frames) // _MAX_FRAMES_SENT) or 1
    for seconds, data_url in [(None, subject.image), *frames[::step]]:
        with suppress(InvalidInput):
            yield from [Frame(seconds, load_picture(bytes_of(data_url)))] if data_url else []
    with suppress(InvalidInput):
        yield from frames_each_second(Path(subject.video), _MAX_FRAMES_OF_A_FILE) if subject.video else []


def copy_of(original: Original) -> Copy:
    step = -(-len(original.pairs) // _MAX_PAIRS)
    frames = [
        FramePair(
            seconds=frame.seconds,
            thumbnail=_thumbnail(frame.picture.copy()),
            source_seconds=still.seconds,
            source_thumbnail=_thumbnail(Image.open(io.BytesIO(still.jpeg))),
        )
        for frame, still in original.pairs[::step]
    ]
    document = original.document
    return Copy(url=document.url, title=document.title, date=document.date, frames=frames)


def _thumbnail(picture: Image.Image) -> str:
    picture.thumbnail((_THUMBNAIL, _THUMBNAIL))
    return as_data_url(picture, 70)
