"""Which frames are worth the encoder's time. Training and serving share this."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageStat

from factlight_server.models.video_design import Reading

_BLANK_SPREAD = 3
_THUMBNAIL = (16, 16)
# The first of four frames is the middle of the first quarter. Later rounds fill the gaps.
_OFFSET = 1 / 8


def is_blank(picture: Image.Image) -> bool:
    return max(ImageStat.Stat(picture.reduce(8)).stddev) < _BLANK_SPREAD


def not_blank(pictures: Sequence[Image.Image]) -> list[int]:
    """Their places. A fade to black says nothing of the title."""
    return [at for at, picture in enumerate(pictures) if not is_blank(picture)] or [0]


def rounds_of(pictures: Sequence[Image.Image], reading: Reading | None) -> list[list[int]]:
    """The places of the frames that each round scores: ever more, spread evenly, and none that repeats a scene."""
    if reading is None:
        return [list(range(len(pictures)))]
    thumbnails = [np.asarray(one.resize(_THUMBNAIL, Image.Resampling.BOX), np.int64) for one in pictures]
    read: list[int] = []
    rounds = []
    for count in reading.rounds:
        for at in (int(len(pictures) * (step / count + _OFFSET)) % len(pictures) for step in range(count)):
            is_new = all(np.abs(thumbnails[at] - thumbnails[seen]).mean() >= reading.same_below for seen in read)
            # Two at least, since one alone would be taken for a photo.
            if at not in read and (is_new or len(read) < 2):
                read.append(at)
        rounds.append(sorted(read))
    return rounds
