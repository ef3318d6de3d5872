"""SigLIP's two towers as ONNX. Training prepares their inputs with the same two functions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from factlight_server.models.manifest import read_manifest
from factlight_server.models.session import CHARS_PER_TOKEN_AT_MOST, Floats, open_session, read_tokenizer
from factlight_server.stages.video.encoder import EncodedText, words_at


def pixels_of(picture: Image.Image, side: int) -> Floats:
    resized = np.asarray(picture.resize((side, side), Image.Resampling.BICUBIC), dtype=np.float32)
    return (resized / 127.5 - 1).transpose(2, 0, 1)


def tokens_of(tokenizer: Tokenizer, text: str, length: int) -> tuple[list[int], list[str]]:
    """SigLIP reads its sentence vector off the last place, so every text is padded with its end mark."""
    text = text[: length * CHARS_PER_TOKEN_AT_MOST]
    encoding = tokenizer.encode(text)
    return encoding.ids + encoding.ids[-1:] * (length - len(encoding.ids)), words_at(text, encoding.offsets[:-1])


class SiglipEncoder:
    def __init__(self, folder: Path, threads: int = 0) -> None:
        self._length = read_manifest(folder).max_tokens
        self._tokenizer = read_tokenizer(folder, self._length)
        self._text = open_session(folder / "text.onnx", threads)
        self._vision = open_session(folder / "vision.onnx", threads)
        self._side = self._vision.get_inputs()[0].shape[-1]

    def text(self, text: str) -> EncodedText:
        ids, words = tokens_of(self._tokenizer, text, self._length)
        (vectors,) = self._text.run(None, {"input_ids": np.array([ids], dtype=np.int64)})
        return EncodedText(vectors[: len(words)], words)

    def frames(self, pictures: Sequence[Image.Image]) -> Floats:
        """One at a time, so that no frame's int8 scales depend on another."""
        inputs = ({"pixels": pixels_of(picture, self._side)[None]} for picture in pictures)
        return np.concatenate([self._vision.run(None, one)[0] for one in inputs])
