"""What HyperClaim needs of an encoder: tokens and frames as unit vectors in one space."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from PIL import Image

from factlight_server.models.session import Floats

_WORD = re.compile(r"[^\W_]+(?:['’.,-][^\W_]+)*")
# Chinese has no spaces, so there a token stands for itself.
_MAX_WORD_CHARS = 24


class EncodedText(NamedTuple):
    """The first vector is the whole text's, and its word is empty. The others are its tokens'."""

    vectors: Floats
    words: list[str]


class Encoder(Protocol):
    def text(self, text: str) -> EncodedText: ...

    def frames(self, pictures: Sequence[Image.Image]) -> Floats: ...


def words_at(text: str, offsets: Sequence[tuple[int, int]]) -> list[str]:
    """An empty word for the whole text, then the word that each token is a piece of."""
    spans = [match.span() for match in _WORD.finditer(text) if match[0].isascii() or len(match[0]) < _MAX_WORD_CHARS]
    found = [next((span for span in spans if span[0] < end <= span[1]), (start, end)) for start, end in offsets]
    return ["", *(text[start:end].strip() for start, end in found)]
