"""The text in a picture, read on this machine by the ONNX models that come with RapidOCR."""

import threading
from functools import cache
from typing import Any

import numpy as np
import regex
from PIL import Image

from factlight_server.text.language import language_of
from factlight_server.text.screenshots import post_in

# Left, top, right and bottom.
Box = tuple[float, float, float, float]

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

    options = {"Global.log_level": "error", "Global.text_score": 0, "Global.use_cls": False}
    # By default a small picture is enlarged until its shorter side is long, which makes a banner enormous.
    return RapidOCR(params=options | {"Det.limit_type": "max", "Det.limit_side_len": 960})


def read_picture_text(picture: Image.Image) -> str:
    """Of a screenshot of a post, only the post. Nothing of writing that the model cannot read."""
    lines = [" ".join(text for text, _ in line) for line in lines_in_picture(picture)]
    post = post_in(lines)
    # Letters with two accents are dropped, which leaves other words.
    return "" if _VIETNAMESE.search(post) and language_of(post) == "vi" else post


def lines_in_picture(picture: Image.Image) -> list[list[tuple[str, Box]]]:
    """Each line's pieces. A picture on its side or on its head is turned."""
    if min(picture.size) < 16:
        return []
    pieces = _pieces(picture)
    tall = sum(len(text) for text, box, _ in pieces if np.ptp(box[:, 1]) > 1.5 * np.ptp(box[:, 0]))
    is_on_its_side, is_clear = 2 * tall > sum(len(text) for text, *_ in pieces), _clarity(pieces) >= _CLEAR_FROM
    if is_on_its_side or (pieces and not is_clear):
        turned = [_pieces(picture.rotate(angle, expand=True)) for angle in ((90, 270) if is_on_its_side else (180,))]
        best = max(turned, key=_clarity)
        pieces = best if _clarity(best) >= _CLEAR_FROM or is_on_its_side else pieces
    lines: list[list[tuple[str, Box]]] = []
    for text, box, _ in (one for one in pieces if one[2] >= _MIN_SCORE and not _is_misread(*one)):
        if not lines or box[:, 1].mean() >= lines[-1][0][1][3]:
            lines.append([])
        lines[-1].append((text, (*box.min(axis=0).tolist(), *box.max(axis=0).tolist())))
    return lines


def _pieces(picture: Image.Image) -> list[tuple[str, Any, float]]:
    with _one_at_a_time:
        read = _reader()(picture)
    return list(zip(read.txts, read.boxes, read.scores, strict=True)) if read.txts else []


def _clarity(pieces: list[tuple[str, Any, float]]) -> float:
    return sum(len(text) * score for text, _, score in pieces) / max(1, sum(len(text) for text, *_ in pieces))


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
    corners = [box.clip(0).astype(int) for _, box, score in _pieces(picture) if score >= _MIN_SCORE]
    return [(*box.min(axis=0).tolist(), *box.max(axis=0).tolist()) for box in corners]
