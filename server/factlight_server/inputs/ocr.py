"""The text in a picture, read on this machine by the ONNX models that come with RapidOCR."""

import threading
from functools import cache
from typing import Any

from PIL import Image

from factlight_server.text.screenshots import post_in

_MIN_SCORE = 0.7
_one_at_a_time = threading.Lock()


@cache
def _reader() -> Any:
    from rapidocr import RapidOCR

    options = {"Global.log_level": "error", "Global.text_score": _MIN_SCORE, "Global.use_cls": False}
    # By default a small picture is enlarged until its shorter side is long, which makes a banner enormous.
    return RapidOCR(params=options | {"Det.limit_type": "max", "Det.limit_side_len": 960})


def read_picture_text(picture: Image.Image) -> str:
    """Of a screenshot of a post, only the post."""
    if min(picture.size) < 16:
        return ""
    with _one_at_a_time:
        read = _reader()(picture)
    lines: list[str] = []
    bottom = 0.0
    for text, box in zip(read.txts, read.boxes, strict=True) if read.txts else ():
        if lines and box[:, 1].mean() < bottom:
            lines[-1] += f" {text}"
        else:
            lines.append(text)
            bottom = box[:, 1].max()
    return post_in(lines)


def text_boxes(picture: Image.Image) -> list[tuple[int, int, int, int]]:
    """The left, top, right and bottom of each line of text."""
    if min(picture.size) < 16:
        return []
    with _one_at_a_time:
        boxes = _reader()(picture).boxes
    corners = [] if boxes is None else boxes.clip(0).astype(int)
    return [(*box.min(axis=0).tolist(), *box.max(axis=0).tolist()) for box in corners]
