"""A page's words, line by line in the order in which they were drawn. Nearly always that is the order of reading."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from factlight_server.models.ocr import lines_in_picture

# pdfium puts one of these in the place of a hyphen that ends a line.
_SOFT_HYPHENS = (0x02, 0xAD, 0xFFFE)
_SCAN_PIXELS = 2000
_BOLD_FROM = 600


@dataclass(slots=True)
class Word:
    """Its text is HTML. Places count from the page's top left."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_bold: bool = False
    # Justified lines have wide gaps too, but with a typed space in each.
    follows_space: bool = False
    is_attached: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def is_level_with(self, other: "Word") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > 0.4 * min(self.height, other.height)


Line = list[Word]


def drawn_lines(page: Any) -> list[Line]:
    lines: list[Line] = []
    for word in _words(page):
        before = lines[-1][-1] if lines else None
        if before and word.is_level_with(before) and word.left > before.left:
            is_raised = word.height < 0.9 * before.height and word.bottom < before.bottom - 0.15 * before.height
            if is_raised or (word.is_attached and word.left - before.right < 0.1 * before.height):
                before.text += f"<sup>{word.text}</sup>" if is_raised else word.text
                before.right = word.right
            else:
                lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def scanned_lines(page: Any) -> list[Line]:
    """The recogniser goes across the page, so each piece is taken as a word of its line."""
    zoom = _SCAN_PIXELS / max(page.get_size())
    lines = lines_in_picture(page.render(zoom).to_pil().convert("RGB"))
    heights = sorted(box[3] - box[1] for line in lines for _, box in line)
    # Its boxes vary with the letters in them, which would pass for changes of type.
    half = heights[len(heights) // 2] / 2 if heights else 0

    def word(text: str, left: float, top: float, right: float, bottom: float) -> Word:
        middle = (top + bottom) / 2
        return Word(escape(text), *(one / zoom for one in (left, right, middle - half, middle + half)))

    return [[word(text, *box) for text, box in line] for line in lines]


def _words(page: Any) -> Iterator[Word]:
    import pypdfium2.raw as pdfium

    text, box, height = page.get_textpage(), pdfium.FS_RECTF(), page.get_height()
    turns, width = page.get_rotation() // 90, page.get_width()
    word, after_space = None, False
    for at in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(text, at)
        letter = "\xad" if code in _SOFT_HYPHENS else chr(code) if 0 < code <= 0x10FFFF else ""
        if not letter or letter.isspace() or (code < 0x20 and letter != "\xad"):
            yield from [word] if word else []
            word, after_space = None, after_space or not pdfium.FPDFText_IsGenerated(text, at)
            continue
        pdfium.FPDFText_GetLooseCharBox(text, at, ctypes.byref(box))
        left, right, top, bottom = (
            (box.left, box.right, height - box.top, height - box.bottom),
            (box.bottom, box.top, box.left, box.right),
            (width - box.right, width - box.left, box.bottom, box.top),
            (width - box.top, width - box.bottom, height - box.right, height - box.left),
        )[turns]
        if word and abs(bottom - word.bottom) < 0.12 * word.height and left - word.right < 0.15 * word.height:
            word.text += escape(letter, quote=False)
            word.left, word.right = min(word.left, left), max(word.right, right)
        else:
            yield from [word] if word else []
            is_bold = pdfium.FPDFText_GetFontWeight(text, at) >= _BOLD_FROM
            word = Word(escape(letter, quote=False), left, right, top, bottom, is_bold, after_space, word is not None)
            after_space = False
    yield from [word] if word else []
    text.close()
