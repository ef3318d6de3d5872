"""Whether one picture is a copy of another, though cropped, mirrored, recompressed or captioned.

Corners that both share give the way to lay one over the other. They are copies if the pixels then agree. Two posts in
one template share their corners too, so what differs must not be text in the place of other text.
A picture with no corners, such as a sky at dusk, is known only whole, by its broad shapes of light and dark.
"""

import io
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from factlight_server.inputs.decoding import Frame
from factlight_server.inputs.pictures import as_jpeg
from factlight_server.models.ocr import text_boxes
from factlight_server.sources.candidate import Candidate

Grey = NDArray[np.uint8]

DESCRIPTOR_BYTES = 32
_SIDE = 480
_CORNERS = 400
_BORDER = 31
_MAX_DIFFERING_BITS = 64
_MIN_SHARED_CORNERS = 8
_MAX_ZOOM = 4
_CELL = 16
# Of 255 levels: the spread of a cell that shows something, and that of the difference between two that agree.
_MIN_DETAIL, _MAX_NOISE = 6, 0.6
_MIN_CELLS = 12
_MIN_OVERLAP = 0.3
_MIN_AGREEING = 0.6
_MAX_REPLACED_CELLS = 2
# The 8 broadest of the cosine waves over 32 pixels.
WAVES = np.cos(np.pi * np.outer(np.arange(8), np.arange(32) + 0.5) / 32)
# Of 64. Rescaling and recompressing change a few; unrelated pictures differ in about 32.
_MAX_DIFFERING_WAVES = 8


class Still(NamedTuple):
    """A picture, or a video's frame, as the library keeps it."""

    seconds: float | None
    jpeg: bytes
    features: bytes


class Original(NamedTuple):
    """A document in the library, and each checked frame that copies one of its stills."""

    document: Candidate
    pairs: list[tuple[Frame, Still]]


class Features(NamedTuple):
    points: NDArray[np.float32]
    descriptors: NDArray[np.uint8]

    def packed(self) -> bytes:
        return self.points.astype("<f2").tobytes() + self.descriptors.tobytes()

    @classmethod
    def unpacked(cls, data: bytes) -> "Features":
        count = len(data) // (DESCRIPTOR_BYTES + 4)
        points = np.frombuffer(data, "<f2", 2 * count).astype(np.float32).reshape(count, 2)
        return cls(points, np.frombuffer(data, np.uint8, offset=4 * count).reshape(count, DESCRIPTOR_BYTES))


class View(NamedTuple):
    grey: Grey
    features: Features


def scaled(picture: Image.Image) -> Image.Image:
    zoom = _SIDE / max(picture.size)
    return picture.resize((max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom))))


def still_of(picture: Image.Image, seconds: float | None = None) -> Still:
    small = scaled(picture)
    return Still(seconds, as_jpeg(small, 80), _features(np.asarray(small.convert("L"))).packed())


def views_of(picture: Image.Image) -> list[View]:
    """As it is, and mirrored."""
    grey = np.asarray(scaled(picture).convert("L"))
    return [View(one, _features(one)) for one in (grey, np.ascontiguousarray(grey[:, ::-1]))]


def _features(grey: Grey) -> Features:
    import cv2

    # Without a border, no corner near the edge would be found.
    padded = cv2.copyMakeBorder(grey, _BORDER, _BORDER, _BORDER, _BORDER, cv2.BORDER_REPLICATE)
    finder = cv2.ORB.create(8 * _CORNERS, fastThreshold=7)
    found = sorted(finder.detect(padded, None), key=lambda corner: -corner.response)
    # A caption's letters are the sharpest corners, so each part of the picture gets its turn.
    taken: dict[tuple[int, int], int] = {}
    turns = []
    for corner in found:
        part = int(corner.pt[0]) // 60, int(corner.pt[1]) // 60
        taken[part] = taken.get(part, 0) + 1
        turns.append(taken[part])
    corners, descriptors = finder.compute(padded, [found[at] for at in np.argsort(turns, kind="stable")[:_CORNERS]])
    if not corners:
        return Features.unpacked(b"")
    return Features(np.array([corner.pt for corner in corners], np.float32) - _BORDER, descriptors.astype(np.uint8))


def grey_of(jpeg: bytes) -> Grey:
    return np.asarray(Image.open(io.BytesIO(jpeg)).convert("L"))


def shapes_of(grey: Grey) -> NDArray[np.bool_]:
    small = np.asarray(Image.fromarray(grey).resize((32, 32), Image.Resampling.LANCZOS), float)
    strengths = (WAVES @ small @ WAVES.T).ravel()
    return np.asarray(strengths > np.median(strengths))


def have_shapes_of(grey: Grey, shapes: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each row of `shapes`. A blank picture has none, or it would match every other blank one."""
    return np.asarray(((shapes != shapes_of(grey)).sum(axis=-1) <= _MAX_DIFFERING_WAVES) & (grey.std() >= _MIN_DETAIL))


def is_copy(view: View, still: Still) -> bool:
    import cv2

    if not still.features:
        return bool(have_shapes_of(view.grey, shapes_of(grey_of(still.jpeg))))
    if (placing := _placing(view.features, Features.unpacked(still.features))) is None:
        return False
    original = grey_of(still.jpeg)
    size = original.shape[::-1]
    laid = cv2.warpAffine(view.grey, placing, size, borderMode=cv2.BORDER_REPLICATE)
    covered = _cells(cv2.warpAffine(np.ones_like(view.grey), placing, size)).min(axis=2) > 0
    ours, theirs = (_cells(cv2.GaussianBlur(grey, (0, 0), 1.5)) for grey in (laid, original))
    detail, our_detail = theirs.std(axis=2), ours.std(axis=2)
    telling = covered & (np.maximum(detail, our_detail) >= _MIN_DETAIL)
    agreeing = telling & ((ours - theirs).std(axis=2) <= _MAX_NOISE * np.maximum(detail, our_detail))
    shown = detail >= _MIN_DETAIL
    if agreeing.sum() < max(_MIN_CELLS, _MIN_OVERLAP * shown.sum(), _MIN_AGREEING * (shown & covered).sum()):
        return False
    differing = telling & ~agreeing
    if differing.sum() <= _MAX_REPLACED_CELLS:
        return True
    if (replaced := differing & _with_text(original)).sum() <= _MAX_REPLACED_CELLS:
        return True
    # A caption may cover a photograph's own text. It is a template if the two share little besides text.
    return bool(
        (replaced & _with_text(laid)).sum() <= _MAX_REPLACED_CELLS
        or (agreeing & ~_with_text(original)).sum() > 0.5 * covered.sum()
    )


def _placing(ours: Features, theirs: Features) -> Any:
    """The turn, zoom and shift that lay our picture over theirs, or None."""
    import cv2

    if min(len(ours.points), len(theirs.points)) < _MIN_SHARED_CORNERS:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(ours.descriptors, theirs.descriptors)
    close = np.array([(pair.queryIdx, pair.trainIdx) for pair in pairs if pair.distance <= _MAX_DIFFERING_BITS])
    if len(close) < _MIN_SHARED_CORNERS:
        return None
    placing, fitting = cv2.estimateAffinePartial2D(ours.points[close[:, 0]], theirs.points[close[:, 1]])
    if placing is None or fitting.sum() < _MIN_SHARED_CORNERS:
        return None
    return placing if 1 / _MAX_ZOOM <= np.hypot(*placing[0, :2]) <= _MAX_ZOOM else None


def _cells(grey: Any) -> NDArray[np.float32]:
    """Rows of cells, each with its pixels in a line."""
    rows, columns = (side // _CELL for side in grey.shape)
    whole = np.asarray(grey[: rows * _CELL, : columns * _CELL], np.float32)
    return whole.reshape(rows, _CELL, columns, _CELL).swapaxes(1, 2).reshape(rows, columns, _CELL**2)


def _with_text(grey: Any) -> NDArray[np.bool_]:
    marked = np.zeros_like(grey)
    for left, top, right, bottom in text_boxes(Image.fromarray(grey).convert("RGB")):
        marked[top:bottom, left:right] = 1
    return np.asarray(_cells(marked).mean(axis=2) >= 0.25)
