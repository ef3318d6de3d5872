"""The text in a picture, read on this machine by the ONNX models that come with RapidOCR."""

import threading
from functools import cache
from typing import Any

import numpy as np
import regex
from PIL import Image

from factlight_server.text.language import language_of
from factlight_server.text.screenshots import post_in

_MIN_SCORE = 0.7
# The model knows Latin, Chinese and Japanese letters. It skips others, or takes them for the nearest that it knows.
_CLEAR_FROM = 0.95
_WIDEST_LETTER = 1.2
_LIKE_CYRILLIC = regex.compile(r"(?=.*[A-Z]{2})[ABCEHIKMOPTXY\P{L}]{8,}")
_GREEK = regex.compile(r"\p{Greek}")
_VIETNAMESE = regex.compile(r"[ươđ]", regex.IGNORECASE)
_one_at_a_time = threading.Lock()


@cache
def _reader() -> Any:
    from rapidocr import RapidOCR

    options = {"Global.log_level": "error", "Global.text_score": _MIN_SCORE, "Global.use_cls": False}
    # By default a small picture is enlarged until its shorter side is long, which makes a banner enormous.
    return RapidOCR(params=options | {"Det.limit_type": "max", "Det.limit_side_len": 960})


def read_picture_text(picture: Image.Image) -> str:
    """Of a screenshot of a post, only the post. Nothing of writing that the model cannot read."""
    if min(picture.size) < 16:
        return ""
    with _one_at_a_time:
        read = _reader()(picture)
    lines: list[str] = []
    bottom = 0.0
    for text, box, score in zip(read.txts, read.boxes, read.scores, strict=True) if read.txts else ():
        if _is_misread(text, box, score):
            continue
        if lines and box[:, 1].mean() < bottom:
            lines[-1] += f" {text}"
        else:
            lines.append(text)
            bottom = box[:, 1].max()
    post = post_in(lines)
    # Letters with two accents are dropped, which leaves other words.
    return "" if _VIETNAMESE.search(post) and language_of(post) == "vi" else post


def _is_misread(text: str, box: Any, score: float) -> bool:
    written = len("".join(text.split()))
    if 2 * len(_GREEK.findall(text)) > written:
        return True
    if not any(map(str.isalpha, text)):
        return score < _CLEAR_FROM or "   " in text
    width, height = np.ptp(box, axis=0)
    return score < _CLEAR_FROM and bool(width > _WIDEST_LETTER * height * written or _LIKE_CYRILLIC.fullmatch(text))


def text_boxes(picture: Image.Image) -> list[tuple[int, int, int, int]]:
    """The left, top, right and bottom of each line of text."""
    if min(picture.size) < 16:
        return []
    with _one_at_a_time:
        boxes = _reader()(picture).boxes
    corners = [] if boxes is None else boxes.clip(0).astype(int)
    return [(*box.min(axis=0).tolist(), *box.max(axis=0).tolist()) for box in corners]
