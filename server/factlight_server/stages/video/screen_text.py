"""The text in a video's frames."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from PIL import Image

from factlight_server.inputs.decoding import Frame, choose
from factlight_server.models.ocr import read_picture_text
from factlight_server.models.video_design import Sampling
from factlight_server.text.captions import ON_SCREEN, Said
from factlight_server.text.words import words

_FRAMES_OF_A_GLANCE = 4
_SMALL = (160, 90)
# Of 255 levels, and of the small picture's pixels. One changed word of a slide is more.
_CHANGED_FROM, _CHANGED_PIXELS = 40, 6
_RECENT_PIECES = 12
_SUBTITLE_FROM = 0.7


def text_at_a_glance(frames: Sequence[Frame]) -> str:
    places = choose(range(len(frames)), Sampling(frames=_FRAMES_OF_A_GLANCE))
    return "\n".join(dict.fromkeys(filter(None, (read_picture_text(frames[at].picture) for at in places))))


def text_along(frames: Iterable[Frame]) -> Iterator[Said]:
    """One for each frame that has changed, with or without words, so that speech need not wait for the next text."""
    last = None
    for seconds, picture in frames:
        small = np.asarray(picture.convert("L").resize(_SMALL, Image.Resampling.BOX), int)
        if last is None or (np.abs(small - last) > _CHANGED_FROM).sum() >= _CHANGED_PIXELS:
            last = small
            yield Said(seconds, " ".join(read_picture_text(picture).split()), ON_SCREEN)


def without_subtitles(recording: Iterable[Said]) -> Iterator[Said]:
    """Subtitles in the picture repeat the speech, in scraps that may mean something else."""
    recent: deque[list[str]] = deque(maxlen=_RECENT_PIECES)
    for said in recording:
        own, heard = words(said.words), {word for piece in recent for word in piece}
        if said.field != ON_SCREEN:
            recent.append(own)
            yield said
        # A banner that gives another figure than the speaker is a claim of its own.
        elif sum(word in heard for word in own) < _SUBTITLE_FROM * len(own) or _has_new_figure(own, heard):
            yield said


def _has_new_figure(own: list[str], heard: set[str]) -> bool:
    return any(word[0].isdigit() and word not in heard for word in own)
